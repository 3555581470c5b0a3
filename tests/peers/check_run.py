"""Holds the outputs of `opreg run` against Paddle's.

    check_run.py [--skip CASE]... FOLDER...

A FOLDER is a case, or holds cases: a program with its weights, NAME.npy for each input, and
expected_0.npy, expected_1.npy...
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from check_onnx import compare


def check(case: Path, out: Path) -> None:
    command = [os.environ["OPREG"], "run", str(case), "--out", str(out)]
    expected = sorted(case.glob("expected_*.npy"))
    for path in sorted(set(case.glob("*.npy")) - set(expected)):
        command += ["--input", f"{path.stem}={path}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"exit {done.returncode}: {done.stderr}"
    count = len(list(out.iterdir()))
    assert count == len(expected), f"{count} outputs, not {len(expected)}"
    for path in expected:
        actual = np.load(out / path.name.replace("expected", "output"))
        compare(actual, np.load(path), (case / "random").exists())


def check_all(cases: list[Path]) -> bool:
    failures = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as out:
            try:
                check(case, Path(out))
            except AssertionError as error:
                print(f"FAILED {case}: {' '.join(str(error).split())[:400]}")
                failures += 1
    print(f"{len(cases) - failures} of {len(cases)} cases are right")
    return bool(cases) and not failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--skip", action="append", default=[], help="a case's name")
    args = parser.parse_args()
    found = (path for top in args.folders for path in top.rglob("expected_0.npy"))
    cases = sorted(path.parent for path in found if path.parent.name not in args.skip)
    sys.exit(not check_all(cases))


if __name__ == "__main__":
    main()
