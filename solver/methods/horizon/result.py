"""The optimal plan for a finite horizon."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from solver.diagnostics import ModelError
from solver.document.numbers import to_fraction
from solver.document.reader import DocumentReader
from solver.document.schema import Horizon
from solver.document.validation import validate_document
from solver.limits import get_max_sweeps
from solver.methods.horizon.algorithm import iterate_stages_backwards
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Mask, Numbers
from solver.model.state_mappings import read_state_numbers
from solver.numerics.precision import is_exact_induction_feasible
from solver.type_errors import report_type_errors

DEFAULT_STAGES = 5
# The cost of a stage in sweeps, for the limits: it stores actions and q as well as values.
SWEEPS_PER_STAGE = 10


@dataclass(frozen=True, eq=False)
class Plan:
    """The optimal values and actions of each stage of a finite horizon.

    Row t of `values` is v_t, with `stages - t` decisions remaining. The last row is the final
    rewards. Every value is within `error_bound` of the exact one; the bound is 0 if fractions were
    used.
    """

    model: Model
    error_bound: float
    value_rows: Numbers = field(repr=False)
    q_rows: Numbers = field(repr=False)
    best_rows: Mask = field(repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @property
    def stages(self) -> int:
        return len(self.q_rows)

    @cached_property
    def values(self) -> Floats:
        values: Floats = self.value_rows.astype(float) + 0.0
        return values

    @cached_property
    def exact(self) -> list[list[Fraction]] | None:
        """The values as fractions, or None when floats were used."""
        if self.value_rows.dtype != object:
            return None
        return [list(map(to_fraction, row)) for row in self.value_rows]

    @cached_property
    def actions(self) -> list[dict[str, list[str]]]:
        """For each stage, every optimal action of each non-terminal state."""
        return [self.model.get_action_names(best_rows) for best_rows in self.best_rows]


@report_type_errors
def backward_induction(
    model: Model,
    stages: int | None = None,
    final_rewards: Mapping[str, float | str] | None = None,
) -> Plan:
    """Compute the optimal values and actions at each stage of a finite horizon N.

        v_N = final_rewards,    v_t(s) = max_a [ r(s,a) + γ Σ p(s'|s,a) v_{t+1}(s') ]

    The state reached after the last decision pays its final reward instead of its R(s). A terminal
    state that is reached earlier pays its R(s). So with final rewards of 0, stage 0 equals sweep N
    of value iteration.

    Models of up to 256 states are solved in fractions while those stay within 4,000 bits. In
    floats, actions within twice the error bound count as tied.

    Args:
        model: The model, with any γ from 0 to 1.
        stages: N. The default is the document's `horizon.stages`, or 5.
        final_rewards: v_N by state name. The default is the document's `horizon.final_rewards`;
            omitted states are 0.

    Returns:
        A `Plan`, exact for small models and otherwise within its `error_bound`.

    Raises:
        ModelError: `stages` or `final_rewards` is invalid, or `stages` exceeds the limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("forest")["model"])
    >>> plan = backward_induction(model, stages=2)
    >>> plan.values
    array([[0.81, 3.24, 7.24],
           [0.  , 1.  , 4.  ],
           [0.  , 0.  , 0.  ]])
    >>> [stage["grown"] for stage in plan.actions]
    [['wait'], ['cut']]
    """
    horizon: Horizon = {**model.document.get("horizon", {})}
    if stages is not None:
        horizon["stages"] = stages
    if final_rewards is not None:
        horizon["final_rewards"] = dict(final_rewards)
    stage_count, final_values = _read_horizon(model, horizon)

    mdp = model.maximization_mdp
    if not is_exact_induction_feasible(mdp, final_values, stage_count):
        mdp, final_values = mdp.in_floats, final_values.astype(float)
    stage_results = list(
        islice(iterate_stages_backwards(mdp, model.sign * final_values), stage_count)
    )[::-1]
    return Plan(
        model,
        max(stage.error_bound for stage in stage_results),
        np.array([*(model.sign * stage.values for stage in stage_results), final_values]),
        np.array([model.sign * stage.q for stage in stage_results]),
        np.array([stage.best_rows for stage in stage_results]),
    )


def _read_horizon(model: Model, horizon: Horizon) -> tuple[int, Numbers]:
    validate_document({**model.document, "states": [], "transitions": [], "horizon": horizon})
    reader, path = DocumentReader(model.document), ["horizon", "final_rewards"]
    final_values = read_state_numbers(model, reader, horizon.get("final_rewards", {}), path)
    stage_count = horizon.get("stages", DEFAULT_STAGES)
    if stage_count < 1:
        statement = f"the horizon has {stage_count} stages, but needs at least 1."
        reader.add_problem(["horizon", "stages"], "bad-horizon", statement)
    if reader.problems:
        raise ModelError(reader.problems)
    max_stages, limit = get_max_sweeps(len(model.states), weight=SWEEPS_PER_STAGE)
    if stage_count > (max_stages := max(max_stages, DEFAULT_STAGES)):
        message = (
            f"A horizon for this model can have up to {max_stages:,} stages, not {stage_count:,}."
        )
        raise limit.make_error(message, ["horizon", "stages"])
    return stage_count, final_values
