"""Runs cases with `opreg run --backend openvino`, and holds the outputs against Paddle's.

    check_openvino.py FOLDER...

$OPREG must be built with the feature `openvino`. A FOLDER is a case, or holds cases.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from check_onnx import compare, find_cases


def check(case: Path, out: str) -> None:
    command = [
        os.environ["OPREG"],
        "run",
        str(case),
        "--backend",
        "openvino",
        "--out",
        out,
    ]
    for path in case.glob("*.npy"):
        if not path.stem.startswith("expected_"):
            command += ["--input", f"{path.stem}={path}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"exit {done.returncode}: {done.stderr}"
    for path in case.glob("expected_*.npy"):
        actual = np.load(Path(out, path.name.replace("expected", "output")))
        compare(actual, np.load(path), (case / "random").exists())


def main() -> None:
    cases, failed = find_cases([Path(folder) for folder in sys.argv[1:]]), 0
    for case in cases:
        try:
            with tempfile.TemporaryDirectory() as out:
                check(case, out)
        except AssertionError as error:
            print(f"FAILED {case}: {' '.join(str(error).split())[:600]}")
            failed += 1
    print(f"{len(cases) - failed} of {len(cases)} cases are right on OpenVINO")
    if failed or not cases:
        sys.exit(1)


if __name__ == "__main__":
    main()
