#!/usr/bin/env python3
"""Checks C++ files with clang-format, includes.py and clang-tidy: lint.py BUILD_DIR [FILE_OR_FOLDER...]

clang-tidy spends much of its time in the headers that files share, so the files of one folder
and target are checked together, as one translation unit, and so are a target's small folders. A
batch in which two files use the same private name is halved.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import includes

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["include", "src", "adapters", "scenes", "tests", "bench", "examples"]
SMALL_FOLDER = 3
# Earlier versions also search the system's headers, which takes most of their time.
CLANG_TIDY = "clang-tidy-22"


def find_files(paths):
    files = set()
    for path in paths:
        files.update(path.rglob("*") if path.is_dir() else [path])
    return sorted(file for file in files if file.suffix in (".cpp", ".hpp"))


def clang_flags(command):
    """The flags of a compile command, less its files and its precompiled header."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c", "-include", "-include-pch"):
            if next(words) == "-Xclang":
                next(words)
        elif word not in ("-Winvalid-pch", "-Xclang", "-fno-pch-timestamp", "-Werror"):
            flags.append(word)
    return tuple(flags)


def sources_of(entry):
    """The file that a compile command names, or in a unity build the files that it joins."""
    file = Path(entry["file"])
    joined = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else []
    return [Path(name).resolve() for name in joined or [file]]


def read_flags(build):
    """By source file, its target's folder of objects and its flags."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return {file: (re.search(r" -o .*?\.dir/", entry["command"])[0], clang_flags(entry["command"]))
            for entry in entries for file in sources_of(entry)}


def flags_for(file, known):
    """A file that the build does not compile borrows the flags of the nearest that it does, and
    may include any of the build's dependencies."""
    def nearness(other):
        return len(os.path.commonpath([file, other])), -len(other.parts)

    if file in known:
        return known[file]
    target, flags = known[max(known, key=nearness)]
    folders = {after for _, words in known.values()
               for word, after in zip(words, words[1:]) if word == "-isystem"}
    return target, flags + tuple(f"-idirafter{folder}" for folder in sorted(folders))


def needs_other_box2d(file, known):
    """A build has the headers of only one major version."""
    return file.suffix == ".cpp" and file not in known and "box2d" in str(file.relative_to(ROOT))


def make_batches(files, known):
    sizes = Counter(file.parent for file in files)
    groups = defaultdict(list)
    for file in files:
        pooled = sizes[file.parent] <= SMALL_FOLDER and file in known
        groups[None if pooled else file.parent, flags_for(file, known)].append(file)
    # The largest first, so that no processor is left with a long one at the end.
    batches = [(group, flags) for (_, (_, flags)), group in groups.items()]
    return sorted(batches, key=lambda batch: -len(batch[0]))


def tidy(files, flags):
    """What clang-tidy finds in the files, or an empty string."""
    main, *others = sorted(files, key=lambda file: file.suffix != ".cpp")
    includes = [word for file in others for word in ("-include", file)]
    run = subprocess.run([CLANG_TIDY, "--quiet", main, "--", "-xc++", *flags, *includes],
                         capture_output=True, text=True, check=False)
    if run.returncode == 0:
        return ""
    if not others or not re.search(r"error: .*(redefinition|ambiguous)", run.stdout):
        return run.stdout or run.stderr or f"clang-tidy failed on {main}\n"
    print(f"lint: {main} and {len(others)} more do not compile as one", flush=True)
    half = len(files) // 2
    return tidy(files[:half], flags) + tidy(files[half:], flags)


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    paths = [Path(argument).resolve() for argument in sys.argv[2:]]
    for path in paths:
        if not path.exists():
            sys.exit(f"lint: {path} does not exist")
    files = find_files(paths or [ROOT / folder for folder in FOLDERS])
    if not files:
        sys.exit("lint: there is no .cpp or .hpp file there")

    failed = subprocess.run(["clang-format", "--dry-run", "--Werror", *files], check=False).returncode
    failed = includes.main() or failed

    # Headers are checked through the sources that include them, unless only headers were named.
    known = read_flags(Path(sys.argv[1]))
    checked = [file for file in files if file.suffix == ".cpp"] or files
    batches = make_batches([file for file in checked if not needs_other_box2d(file, known)], known)
    with ThreadPoolExecutor(int(os.environ.get("KEEL_JOBS", os.cpu_count()))) as pool:
        for findings in pool.map(lambda batch: tidy(*batch), batches):
            print(findings, end="", flush=True)
            failed = failed or bool(findings)

    print(f"lint: {'found problems' if failed else 'no problems'} in {len(files)} files")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
