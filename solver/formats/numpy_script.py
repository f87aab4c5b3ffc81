"""Writes a model as a Python script that recomputes its values with NumPy only."""

from collections.abc import Iterable
from string import Template

import numpy as np

from solver.core.result import Result
from solver.core.solving import evaluate, solve
from solver.diagnostics import TooLargeError, format_list, make_diagnostic
from solver.formats.results import ExportResult
from solver.formats.serialization import format_literal, iter_actions
from solver.model.model import Model

MAX_ENTRIES = 25_000_000

SCRIPT_TEMPLATE = Template('''\
"""The values of a Markov decision process, by policy iteration. Needs only NumPy."""

import numpy as np

title = $title
gamma = $discount
sign = $sign  # 1 to maximise rewards, -1 to minimise costs.

# Each state, with the reward R(s) of a visit. One without actions is terminal.
states = {$states}
# (state, action): [(next state, probability, reward), ...]
transitions = {$transitions}
# (state, action): its probability. The policy is uniform in the states that are not here.
policy = {$policy}
$undiscounted_data
# P and R have a row for each state-action pair. A terminal state has one, which leads nowhere.
index = {state: s for s, state in enumerate(states)}
nonterminal = {state for state, _ in transitions}
pairs = [*transitions, *((state, None) for state in states if state not in nonterminal)]
P = np.zeros((len(pairs), len(states)))
R = np.array([states[state] for state, _ in pairs], dtype=float)
for row, outcomes in enumerate(transitions.values()):
    for target, probability, reward in outcomes:
        P[row, index[target]] += probability
        R[row] += probability * reward
row_states = np.array([index[state] for state, _ in pairs])
# state_rows[s, row] is True if the row is an action of s.
state_rows = row_states == np.arange(len(states))[:, None]

$evaluate

# The given policy.
weights = [policy.get(pair, 1 / state_rows[s].sum()) for pair, s in zip(pairs, row_states)]
v_pi = evaluate((state_rows * weights) @ P, (state_rows * weights) @ R$skip_pi)

# Policy iteration. It switches only for a strict improvement, so that ties cannot make it cycle.
$first_choice
while True:
    v_star = evaluate(P[choice], R[choice]$skip_star)
    q = sign * (R + gamma * P @ v_star)$mask_nonfinite
    best = np.where(state_rows, q, -np.inf).argmax(axis=1)
    improves = q[best] > q[choice] + 1e-12 * np.abs(v_star).max() + 1e-12 * np.abs(R).max()
    if not improves.any():
        break
    choice = np.where(improves, best, choice)
$restore
print(title)
print(f"{'state':<20} {'v_pi':>18} {'v*':>18}  best action")
for s, state in enumerate(states):
    print(f"{state:<20} {v_pi[s]:18.9f} {v_star[s]:18.9f}  {pairs[choice[s]][1] or ''}")
''')

DISCOUNTED_FRAGMENTS = {
    "undiscounted_data": "",
    "evaluate": '''
def evaluate(P_pi, R_pi):
    """Solve (I - gamma P_pi) v = R_pi."""
    return np.linalg.solve(np.eye(len(R_pi)) - gamma * P_pi, R_pi)
''',
    "first_choice": "choice = state_rows.argmax(axis=1)",
    **dict.fromkeys(("skip_pi", "skip_star", "mask_nonfinite", "restore"), ""),
}

UNDISCOUNTED_FRAGMENTS = {
    "evaluate": '''
def evaluate(P_pi, R_pi, skipped):
    """Solve (I - P_pi) v = R_pi where a reward can still come. Elsewhere v is 0."""
    included = np.array([state not in skipped for state in states])
    reaches_reward = included & (np.abs(R_pi) > 1e-13 * np.abs(R).max())
    while (predecessors := included & ~reaches_reward & (P_pi @ reaches_reward > 0)).any():
        reaches_reward |= predecessors
    v = np.zeros(len(R_pi))
    system = np.eye(reaches_reward.sum()) - P_pi[reaches_reward][:, reaches_reward]
    v[reaches_reward] = np.linalg.solve(system, R_pi[reaches_reward])
    return v
''',
    "first_choice": """\
choice = np.array([pairs.index((state, first_actions.get(state))) for state in states])
is_nonfinite = np.array([state in nonfinite_v_star for state in states])""",
    "skip_pi": ", nonfinite_v_pi",
    "skip_star": ", nonfinite_v_star",
    "mask_nonfinite": "\n    q[is_nonfinite[row_states] | (P @ is_nonfinite > 0)] = -np.inf",
    "restore": """
for values, known in ((v_pi, nonfinite_v_pi), (v_star, nonfinite_v_star)):
    for state, value in known.items():
        values[index[state]] = float(value)
""",
}

UNDISCOUNTED_DATA = Template("""
# With gamma = 1, policy iteration depends on its initial policy: a cycle may never terminate, or be
# optimal. It starts from MDPboard's policy, and checks that no action improves on it.
first_actions = {$first_actions}
# No linear system gives a total that is infinite or undefined (nan). These are copied from
# MDPboard, not computed here.
nonfinite_v_pi = {$nonfinite_v_pi}
nonfinite_v_star = {$nonfinite_v_star}
""")


def write_numpy_script(model: Model) -> ExportResult:
    """Write a script that prints v_π, from a dense linear solve, and v*, from policy iteration.

    At γ = 1 the script starts from this library's optimal policy, and lists the values that are
    not finite instead of computing them.
    """
    if len(model.actions) * len(model.states) > MAX_ENTRIES:
        raise TooLargeError.from_message(
            f"The script's matrix P would have over {MAX_ENTRIES:,} entries, the limit. "
            "Export the model as .npz instead."
        )
    fragments, notes = DISCOUNTED_FRAGMENTS, []
    if model.discount == 1:
        optimal = solve(model)
        nonfinite_v_pi, nonfinite_v_star = (
            _find_nonfinite_values(evaluate(model)),
            _find_nonfinite_values(optimal),
        )
        data = UNDISCOUNTED_DATA.substitute(
            first_actions=_format_entries(f"{s!r}: {a!r}" for s, a in optimal.choice.items()),
            nonfinite_v_pi=_format_entries(f"{s!r}: {v!r}" for s, v in nonfinite_v_pi.items()),
            nonfinite_v_star=_format_entries(f"{s!r}: {v!r}" for s, v in nonfinite_v_star.items()),
        )
        fragments = UNDISCOUNTED_FRAGMENTS | {"undiscounted_data": data}
        if nonfinite_states := list(nonfinite_v_pi | nonfinite_v_star):
            message = (
                f"At γ = 1, some values of {format_list(nonfinite_states)} are not finite. "
                "The script lists those, and computes the rest."
            )
            notes.append(make_diagnostic("not-computed", message, nonfinite_states))
    return ExportResult(
        SCRIPT_TEMPLATE.substitute(fragments | _format_model_fields(model)).encode(), notes
    )


def _format_model_fields(model: Model) -> dict[str, str]:
    graph = model.graph
    transitions, policy = [], []
    for state in model.states:
        for action, outcomes in iter_actions(model, state):
            outcome_literals = ", ".join(
                f"({target!r}, {format_literal(p)}, {format_literal(r)})"
                for target, p, r in outcomes
            )
            transitions.append(f"{(state, action)!r}: [{outcome_literals}]")
        weights = {pair: edge["weight"] for pair, edge in graph[state].items()}
        if len(set(weights.values())) > 1:
            policy += [f"{pair!r}: {format_literal(weight)}" for pair, weight in weights.items()]
    return {
        "title": repr(model.title or "Values"),
        "discount": format_literal(graph.graph["discount"]),
        "sign": str(model.sign),
        "states": _format_entries(
            f"{s!r}: {format_literal(graph.nodes[s]['reward'])}" for s in model.states
        ),
        "transitions": _format_entries(transitions),
        "policy": _format_entries(policy),
    }


def _find_nonfinite_values(result: Result) -> dict[str, str]:
    """Return the infinite and undefined values of `result` as text, by state."""
    values = zip(result.states, result.values.tolist(), strict=True)
    return {state: str(value) for state, value in values if not np.isfinite(value)}


def _format_entries(entries: Iterable[str]) -> str:
    text = "".join(f"    {entry},\n" for entry in entries)
    return text and f"\n{text}"
