"""Checks `opreg` against the outputs that Paddle gave.

  check_outputs.py [--ways run,onnx,openvino] [--opsets 11,13 | --opsets any] FOLDER...

A FOLDER is a case, or holds cases: a program with its weights, NAME.npy for each input, and
expected_0.npy, expected_1.npy... ONNX is checked by `onnx.checker` and run by ONNX Runtime with its
default optimiser, at the default opset and at those given; `any` is one that the case's name picks.

A case is right, refused or left open. Only what `known.py` names may be either of the last two.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import known
import numpy as np
import onnx
import onnxruntime
import workers

TOLERANCE = 2e-4
OPSETS = range(11, 22)


class Refused(Exception):
    """The command gave exit 1, with this message."""


def opreg(*arguments: Any) -> None:
    command = [os.environ["OPREG"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 1:
        raise Refused(done.stderr)
    assert done.returncode == 0, f"exit {done.returncode}: {done.stderr}"


def inputs_of(case: Path) -> dict[str, Path]:
    files = case.glob("*.npy")
    return {file.stem: file for file in files if not file.stem.startswith("expected_")}


def by_run(backend: str, case: Path, scratch: Path) -> list[Any]:
    flags = [f"--input={name}={file}" for name, file in inputs_of(case).items()]
    opreg("run", case, "--backend", backend, "--out", scratch, *flags)
    count = len(list(scratch.iterdir()))
    return [np.load(scratch / f"output_{index}.npy") for index in range(count)]


def sizes_of(value: Any) -> list[int]:
    dims = value.type.tensor_type.shape.dim
    return [dim.dim_value if dim.HasField("dim_value") else -1 for dim in dims]


def by_onnx(flags: list[str], case: Path, scratch: Path) -> list[Any]:
    def convert(*more: str) -> bytes:
        opreg("onnx", case, "-o", scratch / "model.onnx", *flags, *more)
        return (scratch / "model.onnx").read_bytes()

    model, resized = convert(), []
    assert flags or model == convert(), "two conversions differ"
    feed = {name: np.load(file) for name, file in inputs_of(case).items()}
    # Paddle runs a model at sizes that its program does not declare; ONNX must be told.
    for value in onnx.load_from_string(model).graph.input:
        pairs = zip(sizes_of(value), feed[value.name].shape)
        wanted = [-1 if declared < 0 else size for declared, size in pairs]
        if wanted != sizes_of(value):
            resized.append(f"--input-shape={value.name}={','.join(map(str, wanted))}")
    model = convert(*resized) if resized else model
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model, options)
    outputs: list[Any] = session.run(
        None, {it.name: feed[it.name] for it in session.get_inputs()}
    )
    for output, value in zip(outputs, onnx.load_from_string(model).graph.output):
        sizes = sizes_of(value)
        fits = len(sizes) == output.ndim and all(
            size in (-1, real) for size, real in zip(sizes, output.shape)
        )
        assert fits or re.fullmatch(known.OF_ANY_RANK, case.name), (
            f"declared as {sizes}, but is {output.shape}"
        )
    return outputs


def compare(actual: Any, expected: Any, facts: dict[str, Any]) -> None:
    found, wanted = (f"{it.dtype}{list(it.shape)}" for it in (actual, expected))
    assert found == wanted, f"{found}, not {wanted}"
    if facts.get("moments"):
        moments = [[values.mean(), values.std()] for values in (actual, expected)]
        np.testing.assert_allclose(moments[0], moments[1], rtol=0.1)
    if "open" in facts:
        return
    same = actual == expected
    if expected.dtype.kind == "f":
        actual, expected = actual.astype(float), expected.astype(float)
        least = facts.get("magnitude", 0)
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=least)
        share = max(TOLERANCE, 4e-3 * wanted.startswith("float16"))
        same = np.isclose(actual, expected, 0, share * largest + 1e-30, equal_nan=True)
    assert same.all(), (
        f"{(~same).sum()} of {wanted} differ, such as {actual[~same][0]} for {expected[~same][0]}"
    )


def verdict(way: Callable[[Path, Path], list[Any]], case: Path) -> str:
    file = case / "facts.json"
    facts = json.loads(file.read_text()) if file.exists() else {}
    try:
        with tempfile.TemporaryDirectory() as scratch:
            outputs = way(case, Path(scratch))
        count = len(list(case.glob("expected_*.npy")))
        assert len(outputs) == count, f"{len(outputs)} outputs, not {count}"
        for index, output in enumerate(outputs):
            compare(output, np.load(case / f"expected_{index}.npy"), facts)
        assert facts.get("open") in (None, *known.OPEN), f"unlisted: {facts['open']}"
    except Refused as refusal:
        # A list of reasons has a line for each, and any other message is one.
        lines = [
            line
            for line in str(refusal).splitlines()
            if not re.search(known.FRAME, line)
        ]
        lines = (
            lines
            if re.match(known.FRAME, str(refusal).splitlines()[0])
            else [" ".join(lines)]
        )
        has_empty = any(not np.load(file).size for file in case.glob("*.npy"))
        allowed = known.REFUSALS + known.REFUSALS_OF_EMPTY * has_empty
        names = [known.refusal(allowed, case.name, line) for line in lines]
        if names and all(names):
            return f"refused: {names[0]}"
        return f"FAILED: an unlisted refusal: {lines[names.index(None)] if names else refusal}"
    except Exception as error:  # noqa: BLE001 (ONNX Runtime has error types of its own)
        if name := known.refusal(known.STOPS, case.name, str(error)):
            return f"stopped by the runtime: {name}"
        return f"FAILED: {' '.join(str(error).split())[:500]}"
    return f"left open: {facts['open']}" if "open" in facts else "right"


def check(args: argparse.Namespace, case: Path) -> list[tuple[str, str]]:
    ways = {
        "run": partial(by_run, "cpu"),
        "onnx": partial(by_onnx, []),
        "openvino": partial(by_run, "openvino"),
    }
    verdicts = [(name, verdict(ways[name], case)) for name in args.ways.split(",")]
    picked = str(OPSETS[zlib.crc32(case.name.encode()) % len(OPSETS)])
    for opset in filter(None, args.opsets.replace("any", picked).split(",")):
        outcome = verdict(partial(by_onnx, [f"--opset={opset}"]), case)
        verdicts.append(
            (
                "onnx at other opsets",
                outcome + f" (opset {opset})" * outcome.startswith("FAILED"),
            )
        )
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--ways", default="run,onnx")
    parser.add_argument("--opsets", default="")
    args = parser.parse_args()
    cases = sorted(
        path.parent for top in args.folders for path in top.rglob("expected_0.npy")
    )
    tallies: dict[str, Counter[str]] = {}
    for case, verdicts in workers.each(partial(check, args), cases):
        for way, outcome in verdicts or [
            ("onnx", "FAILED: the runtime crashed or hung")
        ]:
            if outcome.startswith("FAILED"):
                print(f"{case} {way} {outcome}")
                outcome = "FAILED"
            tallies.setdefault(way, Counter())[outcome] += 1
    for way, tally in tallies.items():
        kinds = Counter(outcome.split(":")[0] for outcome in tally.elements())
        print(
            f"{way}: {', '.join(f'{count} {kind}' for kind, count in kinds.most_common())}"
        )
        for outcome, count in sorted(tally.items()):
            if ":" in outcome:
                print(f"  {count:5} {outcome}")
    sys.exit(not cases or any(tally["FAILED"] for tally in tallies.values()))


if __name__ == "__main__":
    main()
