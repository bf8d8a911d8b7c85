"""Checks that the schema and the reader accept the same files: check_schema.py KEEL SCHEMA FILE...

Each scene or script must pass both. Then each place in it is spoiled in turn, and the two must agree
on it. A script is read for the example scene of its name.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

# What the schema leaves to the reader: names, the short forms that only 2D has, and a script's ranges.
BEYOND_SCHEMA = re.compile(r"has that name|own name|it must be (\[x, y, z\]|a quaternion|3 rows)"
                           r"|it must be (0 or more|no less than)")
KINDS = ("shape", "kind", "law", "actions[]", "expect[]")


def load(path):
    with open(path, encoding="utf-8") as file:
        text = re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda m: m[1] or "", file.read(),
                      flags=re.S)
    return json.loads(text)


def reader_fault(command, scene):
    """Why it is not read, or None. The world's own refusals, which give no line, do not count."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        run = subprocess.run([*command, file.name], capture_output=True, text=True, check=False)
    return run.stderr if ": line 1: " in run.stderr else None


def spoilt(value, path, seen):
    """Yields a description and a copy for each change, at each kind of place that is not yet seen."""
    if path not in seen:
        seen.add(path)
        others = [None, "word", -1.5, [1, 2]]
        if isinstance(value, str):
            others.append(value.upper().replace("-", "_"))
        if isinstance(value, dict):
            others.append({**value, "unknown": 1})
            others.extend({k: v for k, v in value.items() if k != key} for key in value)
        yield from ((f"{path} = {str(other)[:80]}", other) for other in others)
    if isinstance(value, dict):
        kind = value.get("type", "") if path.endswith(KINDS) else ""
        for key, inner in value.items():
            for what, other in spoilt(inner, f"{path}{kind}.{key}", seen):
                yield what, {**value, key: other}
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            for what, other in spoilt(inner, f"{path}[]", seen):
                yield what, [other] if isinstance(inner, dict) else [*value[:at], other, *value[at + 1:]]


def main(keel, schema_path, *scenes):
    schema = load(schema_path)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    seen, compared, disagreements = set(), 0, 0
    for path in scenes:
        scene = load(path)
        validator.validate(scene)
        command = [keel, "run", "--steps", "0"]
        if "script" in schema["title"]:
            command += [Path(path).parent.parent / "scenes" / Path(path).name, "--input"]
        for what, changed in spoilt(scene, "", seen):
            # Each list is read alone, so the ones that were not changed would only cost time.
            if isinstance(changed, dict):
                changed = {k: v for k, v in changed.items()
                           if v is not scene.get(k) or not isinstance(v, list)}
            fault = reader_fault(command, changed)
            valid = validator.is_valid(changed)
            compared += 1
            if valid != (fault is None) and not (valid and BEYOND_SCHEMA.search(fault)):
                disagreements += 1
                print(f"{path}: {what}: the schema says {valid}, and the reader {fault}")
    print(f"{compared} files compared, {disagreements} disagreements")
    return 1 if disagreements or not compared else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
