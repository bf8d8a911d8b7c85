#!/usr/bin/env python3
"""Checks who includes whom: includes.py [ROOT]

No folders may include each other in a circle, where a subfolder counts as a folder of its own. A
module, a program or an adapter may include only the public headers and what `may_include` lists, and
nothing else may include one.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SUPPORT = ("src/support", "src/math", "src/schema/tables")
# An #include is looked for beside its file, and then in each of these.
SEARCHED = ("include", "src", "adapters")


def includes_in(root):
    """Yields each file, and a project file that it includes, as paths from the root."""
    for file in sorted(file for top in SEARCHED for file in (root / top).rglob("*.[ch]pp")):
        own_adapter = root.joinpath(*file.relative_to(root).parts[:2])
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text("utf-8"), re.M):
            places = [file.parent, own_adapter, *(root / top for top in SEARCHED)]
            found = next((place / name for place in places if (place / name).is_file()), None)
            if found:
                yield file.relative_to(root), found.resolve().relative_to(root)


def may_include(file, included):
    def within(path, *folders):
        return any(path.is_relative_to(folder) for folder in folders)

    if within(included, "include"):
        return True
    if within(file, "src/modules"):
        return within(included, Path(*file.parts[:3]), *SUPPORT)
    if within(file, "src/programs"):
        return within(included, "src/programs", *SUPPORT)
    if within(file, "adapters"):
        return within(included, Path(*file.parts[:2]), "adapters/kit")
    if within(file, *SUPPORT):
        return within(included, *SUPPORT)
    return within(file, "src") and not within(included, "src/modules", "src/programs", "adapters")


def find_problems(root):
    problems = []
    reasons = {}
    sorter = TopologicalSorter()
    for file, included in includes_in(root):
        if not may_include(file, included):
            problems.append(f"{file} may not include {included}")
        # The public headers are one unit, whose subfolders only sort them by topic.
        if file.parent != included.parent and not included.is_relative_to("include"):
            reasons.setdefault((file.parent, included.parent), f"{file} includes {included}")
            sorter.add(included.parent, file.parent)
    try:
        sorter.prepare()
    except CycleError as error:
        circle = error.args[1]
        steps = [reasons[pair] for pair in zip(circle, circle[1:])]
        problems.append("folders include each other in a circle:\n  " + "\n  ".join(steps))
    return problems


def main(root=Path(__file__).parent.parent):
    problems = find_problems(Path(root).resolve())
    for problem in problems:
        print(f"lint: {problem}", flush=True)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
