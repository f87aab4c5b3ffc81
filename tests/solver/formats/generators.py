"""Generates random models, and random valid files for them, without the project's writers."""

import csv
import io
import json
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from openpyxl import Workbook

STATES = ["high", "low", "s1", "Home", "été", "x_2", "rain", "B", "idle"]
ACTIONS = ["go", "wait", "left", "a1"]


class ReferenceModel(NamedTuple):
    """P[a, s, s'] and r[a, s, s'] in fractions. Every state has every action."""

    states: list
    actions: list
    P: np.ndarray
    R: np.ndarray

    def list_transitions(self):
        return [
            (
                self.states[s],
                self.actions[a],
                self.states[target],
                self.P[a, s, target],
                self.R[a, s, target],
            )
            for a, s, target in np.argwhere(self.P)
        ]

    def compute_expected_rewards(self):
        return (self.P * self.R).sum(axis=2)


def generate_model(rng, *, numbered):
    state_count, action_count = rng.randint(2, 5), rng.randint(1 + numbered, 3)
    P, R = np.full((2, action_count, state_count, state_count), Fraction(0))
    for a, s in np.ndindex(action_count, state_count):
        denominator, reward = rng.choice([1, 2, 3, 4, 5, 8, 10]), Fraction(rng.randint(-40, 40), 4)
        for target in rng.choices(range(state_count), k=denominator):
            P[a, s, target] += Fraction(1, denominator)
            R[a, s, target] = rng.choice([reward, reward, Fraction(rng.randint(-2, 2))])
    if numbered:
        return ReferenceModel(
            [*map(str, range(state_count))], [*map(str, range(action_count))], P, R
        )
    return ReferenceModel(rng.sample(STATES, state_count), rng.sample(ACTIONS, action_count), P, R)


def format_random_number(rng, value, decimal_separator="."):
    """Format `value` as a float, a fraction, a percentage or a decimal with an exponent."""
    variants = [repr(float(value)).removesuffix(".0"), str(value)]
    if 1000 % value.denominator == 0:
        decimal = Decimal(value.numerator) / value.denominator
        variants += [f"{decimal:.4f}", f"{decimal:e}", f"{decimal * 100:.1f}%"]
    return rng.choice(variants).replace(".", decimal_separator)


def _shuffle_copy(rng, items):
    return rng.sample(list(items), len(items))


def _encode_lines(rng, lines):
    text = rng.choice(["\n", "\r\n"]).join(lines + [""] * rng.randint(0, 2))
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def _build_table_rows(rng, model, format_value):
    header = [
        rng.choice(["from", "State", "source"]),
        rng.choice(["action", "Action"]),
        rng.choice(["to", "Next state", "s'"]),
        rng.choice(["probability", "Prob", "p"]),
        rng.choice(["reward", "Reward (€)"]),
    ]
    rows = [
        [*transition[:3], format_value(transition[3]), format_value(transition[4])]
        for transition in model.list_transitions()
    ]
    order = _shuffle_copy(rng, range(5))
    return [[row[column] for column in order] for row in [header, *_shuffle_copy(rng, rows)]]


def _build_matrix_rows(rng, model, format_value):
    order, zero = _shuffle_copy(rng, range(len(model.states))), rng.choice(["", "0", "-"])
    header = [
        rng.choice(["", "state"]),
        "action",
        *(model.states[target] for target in order),
        "reward",
    ]
    rows = [
        [
            state,
            action,
            *(format_value(p) if p else zero for p in model.P[a, s, order]),
            format_value(reward),
        ]
        for a, action in enumerate(model.actions)
        for s, (state, reward) in enumerate(
            zip(model.states, model.compute_expected_rewards()[a], strict=True)
        )
    ]
    return [header, *_shuffle_copy(rng, rows)]


def _build_sheet_rows(rng, model, format_value):
    rows = rng.choice([_build_table_rows, _build_matrix_rows])(rng, model, format_value)
    rows.insert(rng.randint(0, len(rows)), [])
    margin = [""] * rng.choice([0, 0, 1])
    return [margin + row for row in [["My model"]] * rng.randint(0, 1) + rows]


def generate_csv(rng, model):
    decimal_separator, buffer = rng.choice(".,"), io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(buffer, delimiter=rng.choice(",;\t|"), quoting=quoting)
    writer.writerows(
        _build_sheet_rows(
            rng, model, lambda value: format_random_number(rng, value, decimal_separator)
        )
    )
    return _encode_lines(rng, buffer.getvalue().splitlines())


def generate_xlsx(rng, model):
    workbook, buffer = Workbook(), io.BytesIO()
    sheet = rng.choice([workbook.active, workbook.create_sheet()])
    for row in _build_sheet_rows(
        rng, model, lambda value: rng.choice([float(value), format_random_number(rng, value)])
    ):
        sheet.append(row)
    workbook.save(buffer)
    return buffer.getvalue()


def generate_nested_lists(rng, model):
    def format_array(array):
        floats = array.astype(float)
        with np.printoptions(precision=17, linewidth=rng.choice([30, 75])):
            variants = [floats.tolist(), floats, f"np.{floats!r}", array.tolist()]
            return str(rng.choice(variants))

    R = rng.choice([model.R, model.compute_expected_rewards().T])
    assignments = [f"P = {format_array(model.P)}", f"R={format_array(R)}  # rewards", "gamma = 0.9"]
    return _encode_lines(
        rng, ["import numpy as np"] * rng.randint(0, 1) + _shuffle_copy(rng, assignments)
    )


def generate_npz(rng, model):
    P, R, buffer = model.P.astype(float), model.R.astype(float), io.BytesIO()
    key = "P"  # With equal sizes, only this key determines the order of the axes.
    if len(model.actions) != len(model.states):
        key = rng.choice(["P", "T", "transitions"])
        axes = rng.choice([(0, 1, 2), (1, 0, 2), (1, 2, 0)])
        P, R = P.transpose(axes), R.transpose(axes)
    arrays = {
        key: rng.choice([P, np.asfortranarray(P)]),
        rng.choice(["R", "rewards"]): rng.choice(
            [R, model.compute_expected_rewards().T.astype(">f8")]
        ),
    }
    save = rng.choice([np.savez, np.savez_compressed])
    save(buffer, **arrays, states=model.states, action_names=model.actions)
    return buffer.getvalue()


def generate_json(rng, model):
    def format_value(value):
        return rng.choice([float(value), format_random_number(rng, value)])

    keys = ("from", "action", "to", "probability", "reward")
    rows = [
        zip(
            keys,
            (*transition[:3], format_value(transition[3]), format_value(transition[4])),
            strict=True,
        )
        for transition in model.list_transitions()
    ]
    document = {
        "format": "mdp",
        "version": 1,
        "states": [{"name": name} for name in model.states],
        "transitions": [dict(_shuffle_copy(rng, list(row))) for row in _shuffle_copy(rng, rows)],
    }
    text = json.dumps(document, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5)
    return _encode_lines(rng, rng.choice([[text], ["```json", text, "```"]]))


def generate_dot(rng, model):
    def format_node(name):
        return rng.choice([name, f'"{name}"', f"{name}:n", f"{{{name}}}"])

    lines = ["node [shape=circle]", "rankdir=LR", "// a -> b", "/* } */"]
    for source, action, target, probability, reward in model.list_transitions():
        p, r = (
            format_random_number(rng, probability),
            "+" * (reward >= 0) + format_random_number(rng, reward),
        )
        attributes = [
            f'label="{action} / {p} / {r}"',
            f'label="{action} (p={p}, r={r})" color=red',
            f"label=<{action}<br/>{p}; {r}>",
            f'action={action}; probability="{p}"][reward="{r}"',
        ]
        arrow, end = rng.choice(["->", " -> "]), rng.choice(["", ";"])
        lines.append(
            f"{format_node(source)}{arrow}{format_node(target)} [{rng.choice(attributes)}]{end}"
        )
    return _encode_lines(
        rng, [rng.choice(["digraph {", 'DiGraph "m" {']), *_shuffle_copy(rng, lines), "}"]
    )


def generate_cassandra(rng, model):
    def format_row(values):
        return rng.choice([" ", "\n", "\t"]).join(
            format_random_number(rng, value) for value in values
        )

    def format_entry(keyword, *fields):
        return rng.choice([":", " : ", ": "]).join([keyword, *map(str, fields)])

    lines = [f"states: {' '.join(model.states)}", f"actions: {' '.join(model.actions)} # T: 1"]
    # Later entries override these.
    lines += ["T: * uniform", "R: * : * : * : * 7"]
    for a, action in enumerate(model.actions):
        for keyword, matrix in (("T", model.P[a]), ("R", model.R[a])):
            rows = list(zip(model.states, matrix, strict=True))
            by_matrix = [f"{format_entry(keyword, action)}\n{format_row(matrix.ravel())}"]
            by_row = [
                f"{format_entry(keyword, a, state)} {format_row(values)}" for state, values in rows
            ]
            by_entry = [
                f"{format_entry(keyword, action, state, target)} {format_random_number(rng, value)}"
                for state, values in rows
                for target, value in enumerate(values)
            ]
            lines += _shuffle_copy(rng, rng.choice([by_matrix, by_row, by_entry]))
    return _encode_lines(rng, lines)


FILE_GENERATORS = {
    "model.csv": generate_csv,
    "model.xlsx": generate_xlsx,
    "lists.txt": generate_nested_lists,
    "model.npz": generate_npz,
    "model.json": generate_json,
    "model.dot": generate_dot,
    "model.mdp": generate_cassandra,
}
