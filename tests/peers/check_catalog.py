"""Checks the catalogue's argument maps against those inside Paddle 2.6.2.

    check_catalog.py

Each op is mapped with every choice of optional slots, with each kind of tensor in each slot, with
each attribute changed, and with seeded mixtures of all three. Reads $OPREG, $PADDLE2_PYTHON and
the reference data at $OPREG_REFERENCE.
"""

import itertools
import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

REFERENCE = Path(
    os.environ.get("OPREG_REFERENCE", Path(__file__).resolve().parents[3] / "shared")
)
KINDS = ["dense", "selected_rows", "tensor_array", "sparse_coo"]
MIXTURES = 200
# By stored type. The integers include the number of every dtype that a mapping asks about.
SAMPLES: dict[str, list[Any]] = {
    "BOOLEAN": [False, True],
    "INT": [5, -1, 0, 1, 2, 3, 4, 6],
    "LONG": [1, -1, 0],
    "FLOAT": [1.0, 0.0, 2.5],
    "INTS": [[1], [], [2, -1]],
    "LONGS": [[1], [], [2, -1]],
    "FLOATS": [[1.0], []],
    "FLOAT64S": [[1.0], []],
    "STRING": [],
}
# Most strings have a closed set of values, and keep their default. Other attributes have a range.
BY_NAME: dict[str, list[Any]] = {
    "bit_length": [8, 4],
    "str_value": ["", "1.5"],
    "pooling_type": ["max"],
    "equation": ["ij->ji"],
}
# Where Paddle has no mapping function, it derives the arguments from the op's slots instead.
NO_MAPPING = {"error": "no mapping function"}


def honours_attribute(request: Json, ours: Json) -> bool:
    """Paddle 2.6.2 ignores attributes that older releases obey; we pick a raw kernel."""
    usual = {
        "relu6": {"threshold": 6.0},
        "swish": {"beta": 1.0},
        "hard_swish": {"threshold": 6.0, "scale": 6.0, "offset": 3.0},
    }.get(request["op"], {})
    changed = any(request["attrs"][name] != {"FLOAT": v} for name, v in usual.items())
    return changed and ours["kernel"].endswith("_raw")


def refuses_kind(request: Json, ours: Json) -> bool:
    """Paddle names its dense kernel for a tensor that it cannot take; we name none."""
    slot, taken = {
        "assign": ("X", KINDS[:3]),
        "sum": ("X", KINDS[:3]),
        "strided_slice": ("Input", ["dense", "tensor_array"]),
    }.get(request["op"], (None, KINDS))
    kind = request["inputs"].get(slot, ["dense"])[0]
    return kind not in taken and ours == {"kernel": None}


def two_shapes(request: Json, ours: Json) -> bool:
    """No release saves a uniform_random with two shapes; we apply the general order."""
    if request["op"] != "uniform_random" or "ShapeTensor" not in ours.get("attrs", []):
        return False
    stated = request["attrs"]["shape"]["LONGS"]
    return bool(stated) or "ShapeTensorList" in request["inputs"]


DELIBERATE: list[Callable[[Json, Json], bool]] = [
    honours_attribute,
    refuses_kind,
    two_shapes,
]


def attributes(schema: Json) -> dict[str, tuple[str, list[Any]]]:
    """The stored type of each attribute, and the values to try, its default first."""
    found = {}
    for name, default in schema["extra_attrs"].items():
        stored = {bool: "BOOLEAN", float: "FLOAT"}.get(type(default))
        if stored:
            found[name] = (stored, [default, *SAMPLES[stored]])
    for attr in schema["attrs"]:
        if attr["type"] in SAMPLES:
            default = [attr["default"]] if "default" in attr else []
            samples = BY_NAME.get(attr["name"], default + SAMPLES[attr["type"]])
            found[attr["name"]] = (attr["type"], samples)
    return found


def requests(schema: Json, only: Json) -> Iterator[Json]:
    """`only` has the supported values of some attributes, and the inputs that must be empty."""
    attrs = {
        name: (stored, only.get(name, samples))
        for name, (stored, samples) in attributes(schema).items()
    }
    slots = [(side, slot) for side in ("inputs", "outputs") for slot in schema[side]]
    optional = [
        at
        for at, (_, slot) in enumerate(slots)
        if slot.get("dispensable") or slot.get("intermediate")
    ]

    def request(empty: list[int], kinds: dict[int, str], values: Json) -> Json:
        made: Json = {"op": schema["op"], "inputs": {}, "outputs": {}, "attrs": {}}
        for at, (side, slot) in enumerate(slots):
            if at not in empty and only.get(slot["name"]) != []:
                count = 2 if slot.get("duplicable") else 1
                made[side][slot["name"]] = [kinds.get(at, "dense")] * count
        for name, (stored, samples) in attrs.items():
            made["attrs"][name] = {stored: values.get(name, samples[0])}
        return made

    for size in range(len(optional) + 1):
        for empty in itertools.combinations(optional, size):
            yield request(list(empty), {}, {})
    for at, kind in itertools.product(range(len(slots)), KINDS):
        yield request([], {at: kind}, {})
    for name, (_, samples) in attrs.items():
        for value in samples:
            yield request(optional, {}, {name: value})
    rng = random.Random(schema["op"])
    for _ in range(MIXTURES):
        yield request(
            [at for at in optional if rng.random() < 0.5],
            {at: rng.choice(KINDS) for at in range(len(slots)) if rng.random() < 0.3},
            {n: rng.choice(s) for n, (_, s) in attrs.items() if rng.random() < 0.5},
        )


def ask(command: list[str], lines: list[str]) -> list[Json]:
    """One JSON line for each that the command prints. A refused request is an answer too."""
    text = "".join(line + "\n" for line in lines)
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if not done.stdout:
        sys.exit(f"{' '.join(command)} printed nothing:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def main() -> None:
    opreg = os.environ["OPREG"]
    known = {op["op"]: op.get("only", {}) for op in ask([opreg, "list", "--json"], [])}
    text = (REFERENCE / "paddle/2.6.2/schemas.jsonl").read_text(encoding="utf-8")
    schemas = [s for s in map(json.loads, text.splitlines()) if s["op"] in known]
    lines = sorted(
        {
            json.dumps(r)
            for schema in schemas
            for r in requests(schema, known[schema["op"]])
        }
    )
    probe = [os.environ["PADDLE2_PYTHON"], str(REFERENCE / "tools/probe.py"), "map"]
    answers = zip(
        map(json.loads, lines),
        ask([opreg, "map", "--json"], lines),
        ask(probe, lines),
        strict=True,
    )

    tally: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    compared = set()
    for request, ours, paddles in answers:
        if paddles == NO_MAPPING and "error" not in ours:
            tally["Paddle has no mapping function"] += 1
            continue
        compared.add(request["op"])
        if ours == paddles:
            tally["equal"] += 1
        elif "error" not in ours and (
            rule := next((r for r in DELIBERATE if r(request, ours)), None)
        ):
            tally[f"deliberate: {rule.__doc__}"] += 1
        else:
            wrong[request["op"]] += 1
            if wrong[request["op"]] == 1:
                print(f"{json.dumps(request)}\n  ours:   {ours}\n  Paddle: {paddles}")

    print(f"{len(lines)} requests about {len(schemas)} ops; {len(compared)} compared")
    for outcome, count in tally.most_common():
        print(f"{count:7}  {outcome}")
    if wrong or not tally["equal"]:
        sys.exit(f"wrong answers: {dict(wrong)}")


if __name__ == "__main__":
    main()
