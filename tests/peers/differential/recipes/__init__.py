"""The recipes, by family. Importing one registers it."""

from . import chains, elements, indexing, layers, reductions, shapes, vision

__all__ = ["chains", "elements", "indexing", "layers", "reductions", "shapes", "vision"]
