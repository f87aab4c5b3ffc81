"""The step record and the initial values that the iterative methods share."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from solver.core.equations.worked import Equation
from solver.model.sparse_matrix import Floats, Indices, Mask

# v_0 by state name.
Initial = Mapping[str, float | str]


@dataclass(frozen=True)
class Step:
    """One step of a run. `values` is by state; `q`, `highlighted_rows` and `policy` are by row.

    `q_indices` is the k of each state's q_k, where that is defined. `q_description` says which
    q-values `q` holds, unless they are the exact ones of the displayed policy.
    """

    caption: str
    values: Floats = field(repr=False)
    q: Floats = field(repr=False)
    highlighted_rows: Mask = field(repr=False)
    policy: Floats | None = field(default=None, repr=False)
    equation: Equation | None = field(default=None, repr=False)
    q_indices: Indices | None = field(default=None, repr=False)
    q_description: str = field(default="", repr=False)
