"""Every parser recovers a generated model, and raises only ModelError on a corrupted file."""

import io
import os
import random
import re
import zipfile
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver import ModelError
from solver.document.numbers import NumberError, read_number, to_fraction
from solver.formats.decoding import decode_text
from solver.formats.files import import_model
from tests.solver.formats.generators import FILE_GENERATORS, format_random_number, generate_model

FILE_COUNT = int(os.environ.get("GENERATED_FILES", "6"))
FUZZ_SETTINGS = settings(
    max_examples=10 * FILE_COUNT, deadline=None, derandomize=True, database=None
)
SEEDS = st.integers(0, 2**32)
TOKEN = re.compile(r"[\w.]+|.", re.DOTALL)
MUTATION_TOKENS = [
    *"\"'[]{}()<>:;,=*#%/\\|-+. \t\n\r\0²٣\ufeff\u2028",
    *("", "", "", "0", "-1", "99", "1,500", "1/0", "1e400", "1e-400", "nan", "inf", "9" * 5000),
    *("from", "to", "action", "reward", "terminal", "policy", "discount", "total", "gamma=2"),
    *("uniform", "identity", "start:", "O:", "observations: 2", "->", "subgraph", "null", "[]"),
]


def generate_file(filename, rng):
    model = generate_model(rng, numbered=filename == "lists.txt" or rng.random() < 0.25)
    return model, FILE_GENERATORS[filename](rng, model)


def mutate_text(rng, text):
    tokens = TOKEN.findall(text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randint(0, len(tokens))
        end = start + rng.choice([0, 1, 1, 1, 3, 20, len(tokens)])
        tokens[start:end] = [rng.choice(rng.choice([MUTATION_TOKENS, tokens or MUTATION_TOKENS]))]
    return "".join(tokens)


def corrupt_file(rng, data):
    """Corrupt a byte, the text, or one member of an otherwise valid archive."""
    if rng.random() < 0.2:
        offset = rng.randrange(len(data))
        return (
            data[:offset] + rng.randbytes(1) + data[offset + rng.choice([1, 1, 1, 0, len(data)]) :]
        )
    if not data.startswith(b"PK"):
        return mutate_text(rng, decode_text(data)).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as original, zipfile.ZipFile(buffer, "w") as corrupted:
        target_member = rng.choice([name for name in original.namelist() if "theme" not in name])
        for name in original.namelist():
            text = original.read(name).decode("latin-1")
            text = mutate_text(rng, text) if name == target_member else text
            corrupted.writestr(name, text.encode("latin-1", "replace"))
    return buffer.getvalue()


@pytest.mark.parametrize("filename", FILE_GENERATORS)
@pytest.mark.parametrize("seed", range(FILE_COUNT))
def test_import_recovers_generated_model_exactly(filename, seed):
    rng = random.Random(seed)
    model, data = generate_file(filename, rng)
    graph = import_model(data, rng.choice([filename, ""])).model.graph
    actual = {
        (*pair, target): to_fraction(probability)
        for pair, target, probability in graph.edges(data="probability")
        if probability
    }
    assert actual == {transition[:3]: transition[3] for transition in model.list_transitions()}
    for action, rewards in zip(model.actions, model.compute_expected_rewards(), strict=True):
        actual_rewards = [
            graph.nodes[s]["reward"] + graph.nodes[s, action]["reward"] for s in model.states
        ]
        assert list(map(to_fraction, actual_rewards)) == list(rewards)


@pytest.mark.parametrize("filename", FILE_GENERATORS)
@pytest.mark.parametrize("seed", range(FILE_COUNT))
def test_corrupted_file_yields_valid_model_or_model_error(filename, seed):
    rng = random.Random(seed)
    data = generate_file(filename, rng)[1]
    for _ in range(3):
        try:
            graph = import_model(corrupt_file(rng, data), filename).model.graph
        except ModelError as error:
            assert str(error).encode()  # noqa: PT017
            continue
        for pair in (node for node in graph if isinstance(node, tuple)):
            assert sum(edge["probability"] for edge in graph[pair].values()) == 1


@FUZZ_SETTINGS
@given(st.fractions(-1000, 1000, max_denominator=100_000), SEEDS, st.sampled_from(".,"))
def test_simple_fraction_round_trips_in_every_notation(value, seed, decimal_separator):
    text = format_random_number(random.Random(seed), value, decimal_separator)
    actual = to_fraction(read_number(text, "decimal").value)
    # A float with a short repr is parsed as that decimal.
    assert actual == value or (len(text) < 17 and actual == Fraction(text.replace(",", ".")))


@FUZZ_SETTINGS
@given(st.lists(st.sampled_from(MUTATION_TOKENS) | st.text(max_size=2), max_size=5).map("".join))
def test_parse_number_returns_bounded_value_or_raises(text):
    with suppress(NumberError):
        assert abs(read_number(text).value) <= 10**100
