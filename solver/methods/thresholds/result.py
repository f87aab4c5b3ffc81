"""The optimal values and actions as functions of the discount."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from time import thread_time

import numpy as np
from flint import fmpq

from solver.core.parametric.family import DiscountFamily
from solver.core.parametric.sampling import Sampler, collect_samples
from solver.core.parametric.thresholds import SEARCH_TIME_RATIO, ThresholdSearch
from solver.core.solving import is_convertible_to_fractions
from solver.diagnostics import TooLargeError, format_count
from solver.model.model import Model
from solver.model.sparse_matrix import Floats
from solver.type_errors import report_type_errors

MAX_STATES = 1000
MAX_EXACT_STATES = 64
MAX_FINELY_SAMPLED_STATES = 100


@dataclass(frozen=True)
class Change:
    """A state's optimal actions below and above a switch."""

    state: str
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Switch:
    """A discount at which optimal actions change. `exact` is that discount, if it is rational.

    A switch found by sampling lies between `above` and `discount`.
    """

    discount: float
    changes: list[Change]
    exact: Fraction | None = None
    above: float | None = None


@dataclass(frozen=True, eq=False)
class DiscountAnalysis:
    """The switches in increasing order, complete up to the discount `complete_to`.

    Row i of `values` is v* at `discounts[i]`. Above `complete_to`, only `discounts` were checked.
    """

    model: Model
    switches: list[Switch]
    complete_to: float
    discounts: Floats = field(repr=False)
    values: Floats = field(repr=False)

    @property
    def summary(self) -> str:
        """The number of switches, and whether the search was exact or sampled."""
        count = len(self.switches)
        if self.complete_to == 1:
            if not count:
                return "The best actions are the same for every γ between 0 and 1."
            count_text = format_count(count, "value")
            return f"The best actions change at exactly {count_text} of γ between 0 and 1."
        range_text = f" beyond γ = {self.complete_to:.3g}" if self.complete_to else ""
        is_small = len(self.model.states) <= MAX_EXACT_STATES
        cause = "has an irrational number" if is_small and self.model.is_irrational else "is large"
        return (
            f"This model {cause}, so it was only sampled{range_text}, up to γ = "
            f"{self.discounts[-1]:.3g}. Thresholds found: {count or 'none'}. "
            "What happens between two samples can be missed."
        )


@report_type_errors
def discount_switches(
    model: Model, seconds: float = math.inf, *, sample_values: bool = True
) -> DiscountAnalysis:
    """Find the discounts in (0, 1) at which the set of optimal actions changes.

    Small models are searched exactly, by isolating the roots of each policy's advantage
    polynomials, so no switch is missed. A small model of floats is first converted to fractions.
    Larger models are sampled.

    The exact search covers up to 64 states with short decimals. Sampling uses steps of 0.01, or
    0.02 beyond 100 states, and can miss a switch. It also continues an exact search that runs out
    of `seconds`. A tie at one discount, with the same optimal actions on both sides, is no switch.

    Args:
        model: The model. Its own discount is ignored.
        seconds: The approximate limit on processor time.
        sample_values: If False, `discounts` and `values` are empty unless the search needs samples.

    Returns:
        The `switches`, which are complete up to `complete_to`, and v* as `values` at `discounts`.

    Raises:
        ModelError: The model has over 1,000 states, or its values overflow near γ = 1.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> first, second = discount_switches(model).switches
    >>> first.exact, first.changes
    (Fraction(1, 5), [Change(state='Class 2', before=['Sleep'], after=['Study'])])
    >>> round(second.discount, 3)
    0.401
    """
    if len(model.states) > MAX_STATES:
        message = f"γ is varied for up to {MAX_STATES:,} states, not {len(model.states):,}."
        raise TooLargeError.from_message(message, ["states"])
    start_time = thread_time()
    if len(model.states) <= MAX_EXACT_STATES and is_convertible_to_fractions(model):
        model = model.in_fractions
    search = ThresholdSearch(DiscountFamily(model, model.mdp), 0.0 if model.has_choices else 1.0)
    if model.has_choices and len(model.states) <= MAX_EXACT_STATES:
        search.search_exactly(fmpq(0), fmpq(1), start_time + SEARCH_TIME_RATIO * seconds)
    if sample_values or search.complete_to < 1:
        discounts, values = _sample_discounts(model, search, start_time + seconds)
    else:
        discounts, values = np.empty(0), np.empty((0, len(model.states)))
    switches = [
        Switch(
            threshold.value,
            [Change(state, **change) for state, change in threshold.changes.items()],
            threshold.exact,
            threshold.above,
        )
        for threshold in search.thresholds
    ]
    return DiscountAnalysis(model, switches, search.complete_to, discounts, values)


def _sample_discounts(
    model: Model, search: ThresholdSearch, deadline: float
) -> tuple[Floats, Floats]:
    """Return the sampled discounts and v* at each, and continue `search` with those samples."""
    step = 1 if len(model.states) <= MAX_FINELY_SAMPLED_STATES else 2
    switch_discounts = [entry.value for entry in search.thresholds if entry.value < 0.99]
    discounts = np.union1d(np.arange(0, 100, step) / 100, [*switch_discounts, 0.99, 0.999])
    sampler = Sampler(DiscountFamily(model, model.mdp.in_floats))
    points = (fmpq(*discount.as_integer_ratio()) for discount in discounts.tolist())
    samples = collect_samples(sampler, points, deadline).values()
    discounts = discounts[: len(samples)]
    search.search_samples(zip(discounts.tolist(), samples, strict=True))
    return discounts, np.array([sample.values for sample in samples if sample])
