"""Builders for test documents, seeded random generators, and an in-process API client."""

import json
import os
import random

from solver import Model
from solver.endpoints import handle_request
from solver.examples import example

# Multiplies the number of random inputs in each test that has no count variable of its own.
FUZZ_FACTOR = int(os.environ.get("FUZZ_FACTOR", "1"))


def build_document(rows, discount=0.9, states=None, **fields):
    """Build a document from (from, action, to, probability, reward) rows. None omits a field."""
    keys = ("from", "action", "to", "probability", "reward")
    transitions = [{k: v for k, v in zip(keys, row, strict=False) if v is not None} for row in rows]
    names = dict.fromkeys([row[0] for row in rows] + [row[2] for row in rows])
    state_entries = states or [{"name": name} for name in names]
    header = {"format": "mdp", "version": 1, "discount": discount}
    return {**header, "states": state_entries, "transitions": transitions, **fields}


def build_model(rows, discount=0.9, **fields):
    return Model.from_document(build_document(rows, discount, **fields))


def load_example_model(name, **changes):
    return Model.from_document({**example(name)["model"], **changes})


def get_note_codes(result):
    return [note["code"] for note in result.notes]


def post_request(name, model, /, **options):
    """Send `model` and `options` to endpoint `name`. Return the status and the parsed response."""
    status, body = handle_request(name, json.dumps({"model": model, **options}).encode())
    return status, json.loads(body)


def generate_probabilities(rng, count, min_weight=1):
    weights = [rng.randint(min_weight, 3) for _ in range(count)]
    weights[0] += not any(weights)
    return [f"{weight}/{sum(weights)}" for weight in weights]


def generate_small_document(seed, discount):
    """Generate a few states, with many cycles, ties, zero rewards and rewards that cancel."""
    rng = random.Random(seed)
    names = [f"s{index}" for index in range(rng.randint(1, 5))]
    rewards = rng.choice([[0, 0, 0, 1, -1], [0, -1, -1, 1], [0, 0, -1], [-2, -1, 0, 1, 2, "1/2"]])
    states = [{"name": name, "reward": rng.choice([0, 0, 0, *rewards[:4]])} for name in names]
    rows, policy, targets = [], {}, list(names)
    # Random transitions rarely form the closed cycles that make a value undefined.
    for loop in rng.choice([[], [], [(1, -1)], [(1,), (-1,)], [(2, -2), (1,), (-1,)]]):
        members = [f"loop{len(states) + index}" for index in range(len(loop))]
        states += [{"name": member} for member in members]
        rows += [(members[i - 1], "on", members[i], 1, reward) for i, reward in enumerate(loop)]
        targets.append(members[0])
    for name in names:
        actions = "abc"[: rng.choice([0, 1, 1, 2, 2, 2, 3])]
        for action in actions:
            reward = rng.choice(rewards)
            for probability in generate_probabilities(
                rng, rng.choice([1, 1, 1, 2, 2, 3]), min_weight=0
            ):
                outcome_reward = reward if rng.random() < 0.8 else rng.choice(rewards)
                rows.append((name, action, rng.choice(targets), probability, outcome_reward))
        if actions and rng.random() < 0.7:
            policy[name] = dict(
                zip(actions, generate_probabilities(rng, len(actions), min_weight=0), strict=True)
            )
    objective = rng.choice(["max", "min"])
    return build_document(rows, discount, states, policy=policy, objective=objective)


def generate_sparse_document(seed, size, discount, scale=1):
    """Generate `size` states with three actions of three outcomes. The last state is terminal."""
    rng = random.Random(seed)
    rows = []
    for state in range(size - 1):
        for action in "abc":
            first, second = sorted(rng.sample(range(1, 1000), 2))
            reward = rng.randint(-99, 99 if discount != 1 else -1) * scale
            parts = (first, second - first, 1000 - second)
            rows += [
                (str(state), action, str(rng.randrange(size)), p / 1000, reward) for p in parts
            ]
    return build_document(rows, discount, [{"name": str(state)} for state in range(size)])


def build_slippery_grid(side, discount, reward=lambda *_: -1):
    """Build a grid with slip probability 0.1 to each side. The last cell is terminal."""
    directions = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
    cells = [(row, column) for row in range(side) for column in range(side)]
    rows = []
    for source in cells[:-1]:
        for action, (down, right) in directions.items():
            for step, probability in (
                ((down, right), 0.8),
                ((right, down), 0.1),
                ((-right, -down), 0.1),
            ):
                target = tuple(
                    min(side - 1, max(0, a + b)) for a, b in zip(source, step, strict=True)
                )
                rows.append((str(source), action, str(target), probability, reward(source, target)))
    return build_document(rows, discount, [{"name": str(cell)} for cell in cells])


def build_gambler_document(goal, min_stake):
    """Sutton and Barto's Example 4.3, with a coin that wins with 0.4."""
    rows = [
        (
            str(capital),
            str(stake),
            str(capital + change),
            probability,
            int(capital + change == goal),
        )
        for capital in range(1, goal)
        for stake in range(min_stake, min(capital, goal - capital) + 1)
        for change, probability in ((stake, 0.4), (-stake, 0.6))
    ]
    return build_document(rows, 1, [{"name": str(capital)} for capital in range(goal + 1)])


def generate_parametric_document(seed, discount, names="x"):
    """Put parameters in [0, 1] into the probabilities and rewards of a small random model."""
    rng, document = random.Random(seed), generate_small_document(seed, discount)
    groups = {}
    for transition in document["transitions"]:
        groups.setdefault((transition["from"], transition["action"]), []).append(transition)
        if rng.random() < 0.3:
            template = rng.choice(
                ["2*{} - 1", "{} - 0.3", "1 - 3*{}^2", "max(0, {} - 0.6)", "1/(1 + {})"]
            )
            transition["reward"] = template.format(rng.choice(names))
    for first, *others in groups.values():
        if others and rng.random() < 0.7:
            first["probability"] = rng.choice([*names, "derived", f"min(1, 2{names[0]})"])
            for transition in others:
                del transition["probability"]
    parameters = {name: {"value": "0.37", "min": 0, "max": 1} for name in names}
    return document | {"parameters": parameters | {"derived": {"value": f"(1 - {names[-1]})^2"}}}


def build_dice_document(**fields):
    """CS221's dice game: stay for 4 and continue with probability p, or quit for the payout."""
    rows = [
        ("in", "stay", "in", "p", 4),
        ("in", "stay", "end", "q", 4),
        ("in", "quit", "end", None, "payout"),
    ]
    parameters = {
        "p": {"value": "2/3", "min": 0, "max": 0.95},
        "payout": {"value": 10, "min": 0, "max": 20},
        "q": {"value": "1 - p"},
    }
    states = [{"name": "in"}, {"name": "end", "terminal": True}]
    return build_document(rows, 1, states, parameters=parameters) | fields
