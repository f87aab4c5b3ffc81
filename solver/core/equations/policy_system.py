"""A policy's Bellman equations as one linear system, (I − γP^π) v_π = R^π.

    P^π[s,s'] = Σ π(a|s) p(s'|s,a)        R^π[s] = Σ π(a|s) r(s,a)

A terminal state's row of P^π is zero, which makes its equation v(s) = R(s).
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from flint import fmpq

from solver import limits
from solver.core.solving import solve
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Numbers, SparseMatrix, compute_offsets
from solver.model.sparse_mdp import SparseMDP
from solver.type_errors import report_type_errors


@dataclass(frozen=True, eq=False)
class Matrices:
    """A policy's linear system: `P_pi`, `R_pi` and `system` = I − γP^π, in the order of `states`.

    They are rounded from the `exact_` fields. The two exact matrices have the same sparsity
    pattern: the diagonal, and the non-zero entries of P^π.
    """

    states: tuple[str, ...]
    exact_P_pi: SparseMatrix = field(repr=False)
    exact_system: SparseMatrix = field(repr=False)
    exact_R_pi: Numbers = field(repr=False)

    @property
    def P_pi(self) -> Floats:
        return self._to_dense(self.exact_P_pi)

    @property
    def system(self) -> Floats:
        return self._to_dense(self.exact_system)

    @property
    def R_pi(self) -> Floats:
        return self.exact_R_pi.astype(float)

    def _to_dense(self, matrix: SparseMatrix) -> Floats:
        limits.MATRIX_ENTRIES.check_count(len(self.states) ** 2, "The dense matrix has {} entries")
        return matrix.to_floats().to_dense()


@report_type_errors
def matrices(model: Model, optimal: bool = False) -> Matrices:
    """Build P^π[s,s'] = Σ π(a|s) p(s'|s,a), R^π[s] = Σ π(a|s) r(s,a) and I − γP^π.

    Args:
        model: The model.
        optimal: Whether π is the `choice` of `solve`, instead of the model's policy.

    Returns:
        The matrices, computed in fractions. A terminal state's row of P^π is zero.

    Raises:
        ModelError: `optimal` is True and `solve` fails.

    >>> import solver.examples
    >>> result = matrices(Model.from_document(solver.examples.example("student-mdp")["model"]))
    >>> result.P_pi[2], result.R_pi
    (array([0.1, 0.2, 0.2, 0. , 0.5]), array([-1.5, -1. ,  5.5, -0.5,  0. ]))
    """
    model = model.in_fractions
    chain = (
        model.mdp.apply_deterministic_policy(solve(model).chosen_rows) if optimal else model.chain
    )
    P_pi = _canonicalize_matrix(chain)
    identity = (P_pi.rows == P_pi.columns).astype(int).astype(object)
    entries = identity - P_pi.entries * chain.discount
    system = SparseMatrix(P_pi.starts, P_pi.columns, entries, chain.state_count)
    return Matrices(model.states, P_pi, system, chain.rewards)


def _canonicalize_matrix(chain: SparseMDP) -> SparseMatrix:
    """Return the chain's matrix with sorted, unique columns and an explicit diagonal."""
    matrix = chain.transitions
    rows = []
    for state, (start, end) in enumerate(pairwise(matrix.starts.tolist())):
        row = {state: fmpq(0)}
        row_entries = zip(
            matrix.columns[start:end].tolist(), matrix.entries[start:end], strict=True
        )
        for column, entry in row_entries:
            row[column] = row.get(column, 0) + entry
        rows.append(sorted(row.items()))
    starts = compute_offsets(np.array([len(row) for row in rows]))
    columns = np.array([column for row in rows for column, _ in row])
    entries = np.array([entry for row in rows for _, entry in row], dtype=object)
    return SparseMatrix(starts, columns, entries, chain.state_count)
