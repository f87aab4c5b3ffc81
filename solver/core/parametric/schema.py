"""The schema of a threshold, which several responses contain."""

from typing_extensions import TypedDict


class OptimalActionChange(TypedDict):
    """A state's optimal actions just below and just above a threshold."""

    before: list[str]
    after: list[str]


class ThresholdEntry(TypedDict):
    """`exact` is a fraction or null. A sampled threshold lies between `above` and `value`."""

    value: float
    exact: str | None
    above: float | None
    changes: dict[str, OptimalActionChange]
    description: str
