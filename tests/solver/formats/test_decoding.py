"""Text decoding, mostly on short inputs, for which detecting the encoding is hardest."""

import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.formats.decoding import decode_text
from solver.formats.files import import_model

UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
WESTERN_NAMES = ["é", "à", "ÉTÉ", "Zürich", "São Paulo", "œuf", "€5", "½", "±", "“a”", "µ°²"]
# These are also valid GBK, which reads the "ül" of "Müller" as one character.
WESTERN_NAMES += ["Müller", "état", "Größe"]
NON_WESTERN_NAMES = ["γ", "s′", "状态", "Привет", "😀"]
TEMPLATES = [
    "{0},B",
    "A,{0}\n",
    "from,to\n{0},{0}\n",
    "from;action;to;probability\r\n{0};go;B;0,5\r\n{0};go;{0};0,5\r\n",
]
JSON_DOCUMENT = {
    "format": "mdp",
    "version": 1,
    "states": [{"name": "été"}, {"name": "B"}],
    "transitions": [{"from": "été", "to": "B"}],
}
FILES = {
    "model.csv": "from,to\nété,B\n",
    "model.dot": "digraph { été -> B }",
    "model.mdp": "states: été B\nactions: go\nT: go identity",
    "model.json": json.dumps(JSON_DOCUMENT, ensure_ascii=False),
}


@pytest.mark.parametrize("encoding", [*UNICODE_ENCODINGS, "cp1252"])
def test_decode_text_recovers_accented_names(encoding):
    names = WESTERN_NAMES if encoding == "cp1252" else WESTERN_NAMES + NON_WESTERN_NAMES
    for text in (template.format(name) for template in TEMPLATES for name in names):
        assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_may_be_late_in_the_file(encoding):
    text = "A,B\n" * 100_000 + "café,B\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("name", ["晴", "正常", "狀態", "態"])
def test_chinese_table_in_gbk_is_read(name):
    data = f"状态,下一状态,奖励\n{name},B,3".encode("gbk")
    transitions = import_model(data).document["transitions"]
    assert transitions == [{"from": name, "to": "B", "reward": "3"}]


@settings(max_examples=50, derandomize=True, database=None, deadline=None)
@given(st.text(), st.sampled_from(UNICODE_ENCODINGS))
def test_decode_text_round_trips_any_unicode(suffix, encoding):
    text = f"a{suffix}"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", ""),
        (b"\xef\xbb\xbf", ""),
        (b"\xfe\xff\x00\xe9", "é"),  # Big-endian UTF-16.
        (b"\x81 \xe9", r"\x81 é"),  # 0x81 is undefined in Windows-1252.
        (b"from,to\nA,caf\xe9", "from,to\nA,café"),  # It resembles a truncated UTF-8 sequence.
        ("# coding: latin-1\né".encode(), "# coding: latin-1\né"),
    ],
)
def test_decode_text_handles_edge_cases(data, expected):
    assert decode_text(data) == expected


@pytest.mark.parametrize("encoding", [*UNICODE_ENCODINGS, "cp1252"])
@pytest.mark.parametrize("filename", FILES)
def test_text_formats_import_in_every_encoding(filename, encoding):
    data = FILES[filename].encode(encoding)
    assert import_model(data, filename).model.states == ("été", "B")
    assert import_model(data).model.states == ("été", "B")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_npz_byte_strings_are_decoded(encoding):
    buffer = io.BytesIO()
    np.savez(buffer, P=np.eye(2), R=[0, 1], states=["été".encode(encoding), b"B"])
    assert import_model(buffer.getvalue()).model.states == ("été", "B")
