"""Builds the source of a document, and reuses the work of earlier calls in this process.

The page sends the same model to several endpoints, and then again with another discount or policy.
A server's worker therefore caches each graph by a digest of its dynamics, and the result of each
text generator by a digest of its inputs. Every caller gets its own documents and arrays, and a
read-only view of the graph, so that no request can affect another.
"""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from hashlib import blake2b
from typing import Any, cast

import orjson
from pydantic_core import to_json

from solver.diagnostics import ModelError
from solver.document.literals import is_plain_number
from solver.document.numbers import may_contain_comma
from solver.document.schema import Document
from solver.document.validation import check_size, validate_document
from solver.generation import Generation
from solver.generators import SETTING_KEYS, find_generator, generate_model, has_source_text
from solver.model.graph import build_graph, read_document
from solver.model.sized_cache import SizedCache
from solver.model.sources.generated_source import GeneratedSource, build_generated_source
from solver.model.sources.graph_source import GraphSource

WORKER_CAPACITY_BYTES = 192 * 2**20
ROW_KEYS = ("states", "transitions")

# Only workers enable it: they run one job at a time, and their limits never change.
CACHE = SizedCache()


@contextmanager
def bypass_cache() -> Iterator[None]:
    """Build models without the cache, for a document that no later request will repeat."""
    capacity_bytes, CACHE.capacity_bytes = CACHE.capacity_bytes, 0
    try:
        yield
    finally:
        CACHE.capacity_bytes = capacity_bytes


def build_source(data: Any) -> GraphSource | GeneratedSource:
    """Validate the document `data` and generate its model, or raise ModelError."""
    header = _read_header(data) if CACHE.capacity_bytes > 0 else None
    if header is None:
        return _build_uncached_source(generate_model(read_document(data)))
    dynamics = _serialize_dynamics(header, [data[key] for key in ROW_KEYS])
    key = blake2b(dynamics).digest()
    is_text = has_source_text(header)
    if (source := CACHE.get(key)) is None:
        document = read_document(data)
        generation = _load_generation(document) if is_text else generate_model(document)
        source = _build_uncached_source(generation)
        if isinstance(source, GeneratedSource):
            return source
        source.cache_key = key
        CACHE.put(key, source, source.estimate_byte_count() + len(dynamics) + len(to_json(header)))
    own_generation = (
        _load_generation(read_document(data))
        if is_text
        else _copy_generation(source.generation, header)
    )
    return cast(GraphSource, source).copy_for(own_generation)


def _build_uncached_source(generation: Generation) -> GraphSource | GeneratedSource:
    if generation.arrays:
        return build_generated_source(generation, generation.arrays)
    return GraphSource(build_graph(generation))


def _read_header(data: Any) -> Document | None:
    """Return `data` validated without its states and transitions, or None if that fails."""
    if isinstance(data, dict) and all(isinstance(data.get(key), list) for key in ROW_KEYS):
        with suppress(ModelError):
            check_size(data)
            header = validate_document({**data, "states": [], "transitions": []})
            find_generator(header)
            return header
    return None


def _serialize_dynamics(header: Document, rows: list[Any]) -> bytes:
    """Serialize all that a graph depends on, apart from what `create_graph_view` replaces."""
    inputs = {key: entry for key, entry in header.items() if key not in SETTING_KEYS}
    # The layout of a grid is generated with it.
    layout = header.get("layout") if "grid" in header else None
    weights = (weight for row in header.get("policy", {}).values() for weight in row.values())
    # An expression can make the model inexact, and a comma affects how other numbers are read.
    settings = [
        [entry for entry in literals if may_contain_comma(entry) or not is_plain_number(entry)]
        for literals in ([header["discount"]], dict.fromkeys(weights))
    ]
    # orjson is faster, but rejects long integers. It writes NaN as null: valid rows have neither.
    try:
        serialized_rows = orjson.dumps(rows)
    except TypeError:
        serialized_rows = to_json(rows)
    return to_json([inputs, layout, settings]) + serialized_rows


def _copy_generation(generation: Generation, header: Document) -> Generation:
    """Return `generation` with copies of its rows, and otherwise the keys of `header`."""
    original: Any = generation.document
    rows = {key: list(map(dict.copy, original[key])) for key in ROW_KEYS}
    if "grid" in header and "layout" in original:
        rows["layout"] = pickle.loads(pickle.dumps(original["layout"]))  # noqa: S301
    document = cast(Document, {**header, **rows})
    return replace(generation, document=document, variables=deepcopy(generation.variables))


def _load_generation(document: Document) -> Generation:
    """Return the generation of the text in `document`."""
    inputs: Any = {key: entry for key, entry in document.items() if key not in SETTING_KEYS}
    inputs.setdefault("discount", 1)
    pickled = CACHE.get_or_build(
        blake2b(to_json(inputs), person=b"generation").digest(),
        lambda: pickle.dumps(generate_model(inputs), pickle.HIGHEST_PROTOCOL),
        len,
    )
    generation: Generation = pickle.loads(pickled)  # noqa: S301
    settings = {key: entry for key, entry in document.items() if key in SETTING_KEYS}
    # The keys keep their order in `document`, which an export reproduces.
    merged = {**document, **generation.document, **settings}
    retained_keys = generation.document.keys() | settings.keys()
    return replace(
        generation,
        document=cast(Document, {key: merged[key] for key in merged if key in retained_keys}),
        specification=generation.specification and document,
    )
