"""Tables of single-op programs, by family. `make_op_cases.py` turns them into saved models."""

from . import arithmetic, indexing, layers, shapes, vision
from .case import Case

FAMILIES = (arithmetic, shapes, indexing, layers, vision)


def all_cases() -> dict[str, Case]:
    """Every case by its folder's name: the saved op name and a number."""
    named: dict[str, Case] = {}
    counts: dict[str, int] = {}
    for family in FAMILIES:
        for case in family.cases():
            counts[case.op] = counts.get(case.op, 0) + 1
            named[f"{case.op}-{counts[case.op]}"] = case
    return named
