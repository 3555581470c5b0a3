"""Converts saved models, and holds each against onnx.checker and Paddle's outputs.

    check_onnx.py [--opsets 11,17] [--least-ops N] [--most-refused N] FOLDER...

A FOLDER is a case, as `make_op_cases.py` lays it out, or holds cases. Each must convert at the
default opset. A refusal at a chosen opset counts as such only if it names a higher one.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

TOLERANCE = 2e-4


class NeedsOpset(Exception):
    """The command asks for a higher opset."""


def convert(case: Path, out: Path, flags: list[str]) -> bytes:
    command = [os.environ["OPREG"], "onnx", str(case), "-o", str(out), *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return out.read_bytes()
    if (
        done.returncode == 1
        and "--opset" in flags
        and re.search(r"--opset \d+", done.stderr)
    ):
        raise NeedsOpset
    raise AssertionError(f"exit {done.returncode}: {done.stderr.strip()}")


def shape_flags(case: Path, model: bytes) -> list[str]:
    """Paddle runs a model at sizes that its program does not declare; ONNX must be told."""
    flags = []
    for value in onnx.load_from_string(model).graph.input:
        actual = np.load(case / f"{value.name}.npy").shape
        declared = [dim.dim_value or -1 for dim in value.type.tensor_type.shape.dim]
        wanted = [-1 if known < 0 else size for known, size in zip(declared, actual)]
        if wanted != declared:
            flags += ["--input-shape", f"{value.name}={','.join(map(str, wanted))}"]
    return flags


def compare(actual: Any, expected: Any, random: bool) -> None:
    assert actual.shape == expected.shape, f"shape {actual.shape}, not {expected.shape}"
    assert actual.dtype == expected.dtype, f"dtype {actual.dtype}, not {expected.dtype}"
    if random:
        moments = [[values.mean(), values.std()] for values in (actual, expected)]
        np.testing.assert_allclose(moments[0], moments[1], rtol=0.1)
    elif expected.dtype.kind == "f":
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=TOLERANCE * largest)
    else:
        np.testing.assert_array_equal(actual, expected)


def check(case: Path, model: bytes) -> None:
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model, options)
    feed = {
        value.name: np.load(case / f"{value.name}.npy")
        for value in session.get_inputs()
    }
    outputs = session.run(None, feed)
    assert len(outputs) == len(list(case.glob("expected_*.npy"))), (
        f"{len(outputs)} outputs"
    )
    declarations = onnx.load_from_string(model).graph.output
    for index, (actual, declared) in enumerate(zip(outputs, declarations)):
        compare(
            actual, np.load(case / f"expected_{index}.npy"), (case / "random").exists()
        )
        sizes = [dim.dim_value for dim in declared.type.tensor_type.shape.dim]
        fits = all(
            size in (0, real) for size, real in zip(sizes, actual.shape, strict=True)
        )
        assert fits, f"declared as {sizes}, but is {actual.shape}"


def check_case(case: Path, opsets: list[str], out: Path, tally: Counter[str]) -> None:
    model = convert(case, out, [])
    assert model == convert(case, out, []), "two conversions differ"
    if flags := shape_flags(case, model):
        model = convert(case, out, flags)
    check(case, model)
    for opset in opsets:
        try:
            check(case, convert(case, out, [*flags, "--opset", opset]))
            tally[opset] += 1
        except NeedsOpset:
            print(f"{case}: needs more than opset {opset}")
            tally["refused"] += 1
        except Exception as error:
            raise AssertionError(f"at opset {opset}: {error}") from error


def find_cases(folders: list[Path]) -> list[Path]:
    return sorted(
        path.parent for folder in folders for path in folder.rglob("expected_0.npy")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--opsets", default="11,17")
    parser.add_argument(
        "--least-ops", type=int, default=0, help="fail with fewer ops tested"
    )
    parser.add_argument(
        "--most-refused", type=int, default=0, help="allow this many refusals"
    )
    args = parser.parse_args()
    cases = find_cases(args.folders)
    tally: Counter[str] = Counter()
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            try:
                check_case(
                    case, args.opsets.split(","), Path(scratch, "model.onnx"), tally
                )
            except Exception as error:  # noqa: BLE001 (report every case in one run)
                print(f"FAILED {case}: {' '.join(str(error).split())[:600]}")
                failed.append(case)
    ops = {case.name.rpartition("-")[0] for case in cases} - {""}
    print(f"{len(cases) - len(failed)} of {len(cases)} cases are right")
    if ops:
        print(f"{len(ops)} ops have cases of their own")
    refused = tally.pop("refused", 0)
    print(
        f"{refused} refusals;",
        ", ".join(f"{count} at opset {opset}" for opset, count in tally.items()),
    )
    if failed or not cases or len(ops) < args.least_ops or refused > args.most_refused:
        sys.exit(1)


if __name__ == "__main__":
    main()
