"""The algorithm and sweep order names. The schema imports them, so no NumPy is loaded here."""

from typing import Literal

Algorithm = Literal[
    "value_iteration", "policy_evaluation", "policy_iteration", "truncated_policy_iteration"
]
Order = Literal["synchronous", "in_place"]
