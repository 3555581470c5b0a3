"""Checks `opreg opt` on cases in the form of the reference data's `zoo/`.

  check_text.py CASE...

The text of each must give the case's outputs, on the CPU and as ONNX, print back to the same bytes,
and be accepted by `mlir-opt`, whose own printing must be the same graph. Reads $OPREG and the
reference data at $OPREG_REFERENCE.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import known
import numpy as np
import workers

sys.path.append(str(Path(os.environ["OPREG_REFERENCE"], "tools")))
import check_cases

OPREG = os.environ["OPREG"]


def output(*command: object) -> str:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False
    )
    assert not done.returncode, done.stderr[:300]
    return done.stdout


def check(case: Path, scratch: Path) -> None:
    inputs, text = check_cases.unpack(case, scratch / "model"), scratch / "model.mlir"
    output(OPREG, "opt", scratch / "model", "-o", text)
    assert output(OPREG, "inspect", "--mlir", text) == text.read_text(), (
        "it prints otherwise"
    )
    (scratch / "theirs.mlir").write_text(
        output("mlir-opt-19", "--allow-unregistered-dialect", text)
    )
    assert (
        output(OPREG, "inspect", "--mlir", scratch / "theirs.mlir") == text.read_text()
    ), "it is another graph after mlir-opt"
    assert case.name != "resnet50" or "batch_norm" not in text.read_text(), (
        "a batch norm is left"
    )
    facts, files = check_cases.facts_of(case), sorted(case.glob("expected_*.npy"))
    expected = facts.get("outputs") or [
        check_cases.summary(np.load(file), 1 << 30) for file in files
    ]
    for name, way in (("run", check_cases.by_run), ("onnx", check_cases.by_onnx)):
        if name not in facts.get("may_refuse", []) and (
            name == "run" or case.name not in known.MODELS_WITHOUT_ONNX
        ):
            wrong = check_cases.difference(
                way(OPREG, text, inputs), expected, facts.get("tolerance", 2e-4)
            )
            assert not wrong, f"{name}: {wrong}"


def verdict(case: Path) -> str:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            check(case, Path(scratch))
    except Exception as error:  # noqa: BLE001 (ONNX Runtime has error types of its own)
        return f"FAILED: {' '.join(str(error).split())[:300]}"
    return "right"


def main() -> None:
    cases = [
        Path(case)
        for case in sys.argv[1:]
        if Path(case).name not in known.MODELS_THAT_DO_NOT_RUN
    ]
    tally: Counter[str] = Counter()
    for case, outcome in workers.each(verdict, cases):
        tally[(outcome or "FAILED").split(":")[0]] += 1
        if outcome != "right":
            print(f"{case.name} {outcome or 'FAILED: it crashed'}")
    print(", ".join(f"{count} {kind}" for kind, count in tally.items()))
    sys.exit(set(tally) != {"right"})


if __name__ == "__main__":
    main()
