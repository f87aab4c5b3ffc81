"""Seeded inputs. No code of the solver was tuned on them, and most have a known answer."""

import random
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

Document = dict[str, Any]

ACTION_COUNT, OUTCOME_TENTHS = 3, (5, 3, 2)
UNIT_RANGE = {"min": 0, "max": 1}

# Every policy needs 2n successful moves, each with probability p at best and 1/2 at worst.
LATTICE_RULES = """
state x in 0..{n}
state y in 0..{n}
action direction in {{east, north}}
action effort in {{low, high}}
require if(direction == east, x, y) < {n}
random moved ~ bernoulli(if(effort == high, {p}, 0.5))
next x = x + moved * (direction == east)
next y = y + moved * (direction == north)
reward -1
terminal x == {n} and y == {n}
start x == 0 and y == 0
"""
LATTICE_PRISM = """mdp
module east x : [0..{n}];
  [] x<{n} -> {p} : (x'=x+1) + 1-{p} : true;
  [] x<{n} -> 0.5 : (x'=x+1) + 0.5 : true;
endmodule
module north = east [x=y] endmodule
rewards true : 1; endrewards
"""


class PlantedModel(NamedTuple):
    """A document whose first state has the optimal `value`, which its policy attains."""

    document: Document
    value: float


def build_document(discount: float | str, **fields: Any) -> Document:
    header = {"format": "mdp", "version": 1, "discount": discount}
    return header | {"states": [], "transitions": []} | fields


def build_planted_model(state_count: int, seed: int, *, has_gain: bool = False) -> PlantedModel:
    """Build a random MDP whose rewards are derived from optimal values that are chosen first.

    r(s,a) = g + v(s) − γ Σ p(s'|s,a) v(s') − gap(s,a), where only the first action has no gap. With
    `has_gain`, γ = 1 and the `value` is the gain g. Otherwise g = 0, and one state is terminal.
    """
    rng, terminal_count = random.Random(seed), int(not has_gain)
    discount, gain = (1, rng.randint(1, 9)) if has_gain else (Fraction(9, 10), 0)
    values = [rng.randint(1, 99) for _ in range(state_count - terminal_count)] + [0]
    transitions = []
    for state in range(state_count - terminal_count):
        for action in range(ACTION_COUNT):
            # One outcome is the next state, so that every state is reachable.
            targets = [(state + 1) % state_count, *rng.sample(range(state_count), 2)]
            outcomes = list(zip(OUTCOME_TENTHS, targets, strict=True))
            future = discount * sum(Fraction(tenths, 10) * values[t] for tenths, t in outcomes)
            reward = float(gain + values[state] - future - action * rng.randint(1, 9))
            pair = {"from": f"s{state}", "action": f"a{action}", "reward": reward}
            transitions += (pair | {"to": f"s{t}", "probability": n / 10} for n, t in outcomes)
    states: list[Document] = [{"name": f"s{state}"} for state in range(state_count)]
    states[0]["start"], states[-1]["terminal"] = True, not has_gain
    policy = {state["name"]: {"a0": 1} for state in states[: state_count - terminal_count]}
    document = build_document(
        float(discount), states=states, transitions=transitions, policy=policy
    )
    return PlantedModel(document, gain if has_gain else values[0])


def sample_probability(seed: int) -> float:
    return random.Random(seed).randint(550, 950) / 1000


def build_lattice(side: int, p: float, discount: float = 1) -> Document:
    return build_document(discount, rules=LATTICE_RULES.format(n=side - 1, p=p))


def build_prism_lattice(side: int, p: float) -> Document:
    return build_document(0.9, prism=LATTICE_PRISM.format(n=side - 1, p=p))


def build_lazy_walk(state_count: int, p: float) -> Document:
    """Build a fair walk between two terminals, which moves with probability `p`."""
    transitions = [
        {"from": str(state), "to": str(state + change), "probability": round(probability, 4)}
        for state in range(1, state_count - 1)
        for change, probability in ((-1, p / 2), (0, 1 - p), (1, p / 2))
    ]
    states = [
        {"name": str(state), "terminal": state in (0, state_count - 1), "start": state == 1}
        for state in range(state_count)
    ]
    return build_document(0.9, states=states, transitions=transitions)


def build_parametric_grid(side: int, seed: int) -> Document:
    """Build a grid with a random pit, whose `slip` and step reward `r` are parameters."""
    rng = random.Random(seed)
    cells = ["S", *["."] * (side**2 - 2), "G"]
    cells[rng.randrange(1, side**2 - 1)] = "P"
    rows = ["".join(cells[start : start + side]) for start in range(0, side**2, side)]
    parameters = {
        "slip": {"value": 0.2} | UNIT_RANGE,
        "r": {"value": -rng.randint(20, 90) / 1000, "min": -1, "max": 0},
    }
    grid = {"map": rows, "slip": "slip", "rewards": {"step": "r"}}
    return build_document(0.9, grid=grid, parameters=parameters)


def build_log(row_count: int, seed: int) -> tuple[bytes, int]:
    """Return a CSV log of (id, week, state), and its number of distinct transitions."""
    rng, lines, transitions = random.Random(seed), ["machine,week,state"], set()
    for machine in range(row_count // 50):
        states = rng.choices(range(20), k=50)
        lines += (f"M{machine},{week},s{state}" for week, state in enumerate(states))
        transitions.update(pairwise(states))
    return "\n".join(lines).encode(), len(transitions)


def build_recording(step_count: int, seed: int) -> PlantedModel:
    """Build a model with episodes of 20 steps. `value` is the mean of their returns."""
    rng, names = random.Random(seed), [*(f"s{state}" for state in range(20)), "end"]
    edges = [{"from": a, "action": "go", "to": b} for a, b in pairwise(names)]
    episodes = [
        {"steps": [edge | {"reward": rng.randint(0, 9)} for edge in edges]}
        for _ in range(step_count // len(edges))
    ]
    total = sum(step["reward"] for episode in episodes for step in episode["steps"])
    states = [{"name": name, "terminal": name == "end"} for name in names]
    document = build_document(1, states=states, transitions=edges, episodes=episodes)
    return PlantedModel(document, total / len(episodes))
