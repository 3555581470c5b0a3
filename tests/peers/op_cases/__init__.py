"""Tables of single-op programs, by family. `make_op_cases.py` turns them into saved models."""

from collections.abc import Iterable

from . import arithmetic, indexing, layers, shapes, vision
from .case import Case

FAMILIES = (arithmetic, shapes, indexing, layers, vision)


def numbered(cases: Iterable[Case]) -> dict[str, Case]:
    """Cases by their folder's name: the saved op name and a number."""
    named: dict[str, Case] = {}
    counts: dict[str, int] = {}
    for case in cases:
        counts[case.op] = counts.get(case.op, 0) + 1
        named[f"{case.op}-{counts[case.op]}"] = case
    return named


def all_cases() -> dict[str, Case]:
    return numbered(case for family in FAMILIES for case in family.cases())
