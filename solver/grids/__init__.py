"""Grid worlds: a short recipe that stands for an ordinary document."""

from solver.grids.documents import expanded, repainted

__all__ = ["expanded", "repainted"]
