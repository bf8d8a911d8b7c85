"""Checks that .ci/includes.py finds each fault that it is there for: check_includes.py SCRIPT"""

import subprocess
import sys
import tempfile
from pathlib import Path

CLEAN = {"include/keel/world.hpp": "", "src/support/a.hpp": "", "src/core/a.hpp": "support/a.hpp",
         "src/step/a.hpp": "core/a.hpp", "src/modules/io/a.hpp": "support/a.hpp",
         "src/modules/nav/a.hpp": "keel/world.hpp", "adapters/kit/a.hpp": "",
         "adapters/one/a.hpp": "kit/a.hpp", "adapters/two/a.hpp": ""}
FAULTS = [("src/core/b.hpp", "step/a.hpp", "circle"),
          ("src/modules/io/b.hpp", "core/a.hpp", "may not"),
          ("src/modules/io/b.hpp", "../nav/a.hpp", "may not"),
          ("src/step/b.hpp", "modules/io/a.hpp", "may not"),
          ("adapters/two/b.hpp", "one/a.hpp", "may not"),
          ("adapters/two/b.hpp", "core/a.hpp", "may not")]


def lint(script, files):
    with tempfile.TemporaryDirectory() as root:
        for name, included in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(f'#include "{included}"\n' if included else "")
        return subprocess.run([sys.executable, script, root], capture_output=True, text=True,
                              check=False)


def main(script):
    clean = lint(script, CLEAN)
    assert clean.returncode == 0, clean
    for file, included, words in FAULTS:
        run = lint(script, {**CLEAN, file: included})
        assert run.returncode == 1 and words in run.stdout and file in run.stdout, (file, run)


if __name__ == "__main__":
    main(*sys.argv[1:])
