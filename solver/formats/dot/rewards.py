"""Reads the name and reward of a node, or of the edge that leads to an action node."""

import re

from solver.diagnostics import ModelError, quote_text
from solver.formats.choices import make_question, require_choice
from solver.formats.dot.labels import Label, split_reward, split_trailing_number
from solver.formats.dot.notation import NUMERAL, normalize_notation, to_literal
from solver.formats.dot.parser import Attributes
from solver.formats.syntax_errors import make_file_error

SIGNED_NUMBER_START = re.compile(r"(?:^|[/,:;|])\s*(?=[+\-−–]\d)")
# An assignment that `split_reward` has left: a cost, an expression or a second reward.
UNREAD_REWARD = re.compile(r"\bR\s*=|(?i:\b(?:reward|cost)\s*(?:[=:]|[+\-−–]?\d))")
REWARD_KEYS = ("reward", "rewards", "rew", "r")

# A name, and a reward if there is one.
NamedReward = tuple[str, str | None]


def read_reward_attribute(attributes: Attributes) -> str | None:
    """Return the reward that `attributes` state explicitly, if any."""
    reward = next(map(attributes.get, filter(attributes.__contains__, REWARD_KEYS)), None)
    if reward is None and "cost" in attributes:
        raise _make_unread_reward_error(f"cost={attributes['cost']}")
    return reward and to_literal(normalize_notation(reward))


def read_node_label(node: str, attributes: Attributes) -> NamedReward:
    """Return the name of `node`, and the reward in its attributes, label or xlabel."""
    label, reward = attributes.get("label"), read_reward_attribute(attributes)
    xlabel = attributes.get("xlabel")
    reward = reward or (_read_external_label(node, xlabel) if xlabel else None)
    if label is None and reward is None and all(split := split_reward(node)):
        return _choose_reward(node, split)
    if label is None or label == node:
        return node, reward
    name, label_reward = split_reward(label) if reward else _read_text(label)
    return " ".join(name.split()), reward or label_reward


def _read_external_label(node: str, xlabel: str) -> str | None:
    reward = split_reward(f"\n{xlabel}")[1]
    if reward is None and NUMERAL.fullmatch(number := normalize_notation(xlabel).strip()):
        reward = _choose_reward(f"{node} {xlabel}", (node, to_literal(number)))[1]
    if reward is None and UNREAD_REWARD.search(xlabel):
        raise _make_unread_reward_error(xlabel)
    return reward


def read_action_label(text: str) -> NamedReward:
    """Return the name and reward in `text`, the label of an edge to an action node."""
    return _read_text(re.sub(r"\s*[/,;]\s*(?=[\d.]+$)", "\n", SIGNED_NUMBER_START.sub("\n", text)))


def resolve_action_number(label: Label) -> Label:
    """Ask what the number in an action such as “wait 1” is, unless `label` has a probability."""
    action = label.get("action", "")
    name, _, number = action.rpartition(" ")
    if "probability" in label or not name or not number.isdecimal():
        return label
    readings: dict[str, Label] = {}
    if number == "1":
        readings["probability"] = Label(action=name, probability=number)
    if "reward" not in label:
        readings["reward"] = Label(action=name, reward=number)
    if not readings:
        return label
    message = f"In {quote_text(action)}, is {number} a {', a '.join(readings)} or part of the name?"
    options = {field: f"A {field}" for field in readings} | {"name": "Part of the action's name"}
    choice = require_choice(make_question("label-number", message, f"label:{action}", options))
    return label | readings.get(choice, Label())


def _read_text(text: str) -> NamedReward:
    name, reward = split_reward(text)
    if UNREAD_REWARD.search(name):
        raise _make_unread_reward_error(text)
    if reward is None and (split := split_trailing_number(name)):
        return _choose_reward(name, split)
    return name, reward


def _choose_reward(text: str, split: NamedReward) -> NamedReward:
    """Ask whether `text` is one name, or the name and reward in `split`."""
    name = " ".join(text.split())
    message = f"In {quote_text(name)}, is {split[1]} a reward or only a label?"
    options = {"reward": "A reward", "name": "Only a label"}
    is_reward = (
        require_choice(make_question("label-number", message, f"label:{name}", options)) == "reward"
    )
    return split if is_reward else (name, None)


def _make_unread_reward_error(text: str) -> ModelError:
    message = (
        f"The reward in {quote_text(text)} is unclear. Write it like “R = 5”, or as the attribute "
        "reward=5. For costs, also give the graph objective=min."
    )
    return make_file_error(message)
