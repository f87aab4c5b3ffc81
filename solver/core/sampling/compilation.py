"""Compiles the functions of `kernels.py`. Importing this module imports numba."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args

import numba
import numpy as np
from numba.core import boxing, types
from numba.extending import models, register_jitable, register_model, unbox

from solver.core.sampling.structs import FIELD_BYTES, Scalar, StructLayout
from solver.numerics.compiled.caching import KernelCache, KernelCacheImpl, KernelLocator
from solver.numerics.kernel_cache import KernelSetName, find_cache_directory

NUMBA_TYPES: dict[object, Any] = {
    bool: types.boolean,
    int: types.int64,
    float: types.float64,
    Scalar: types.float64,
}
# Kernels allocate nothing, so they need no runtime. Fast math would change seeded results.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class StructType(types.Record):
    """A record that is passed by reference. Its fields may be pointers, which no dtype has."""

    @property
    def dtype(self) -> np.dtype[np.void]:
        return np.dtype((np.void, self.size))


register_model(StructType)(models.RecordModel)
unbox(StructType)(boxing.unbox_record)


def compile_function(
    kernel_set: KernelSetName,
    function: Callable[..., int],
    callees: Sequence[Callable[..., Any]],
    layouts: Sequence[StructLayout],
) -> Callable[..., int]:
    """Compile `function` or load it from the cache. The result takes one struct per layout."""
    for callee in callees:
        _register_kernel(callee)
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    if find_cache_directory(kernel_set):
        dispatcher._cache = _create_cache_class(kernel_set)(function)  # noqa: SLF001
    machine_code: Callable[..., int] = dispatcher.compile(tuple(map(_create_record_type, layouts)))
    return machine_code


@cache
def _register_kernel(function: Callable[..., Any]) -> None:
    register_jitable(no_cpython_wrapper=True, **OPTIONS)(function)


def _create_record_type(layout: StructLayout) -> Any:
    field_types = {name: NUMBA_TYPES[hint] for name, hint in layout.scalar_types.items()}
    for name, hint in layout.array_types.items():
        field_types[name] = types.CPointer(NUMBA_TYPES[get_args(hint)[1]])
    fields: list[Any] = [
        (name, {"type": field_type, "offset": FIELD_BYTES * index})
        for index, (name, field_type) in enumerate(field_types.items())
    ]
    return StructType(fields, FIELD_BYTES * len(fields), aligned=True)


@cache
def _create_cache_class(kernel_set: KernelSetName) -> Any:
    class Locator(KernelLocator):
        def get_cache_path(self) -> str:
            return str(find_cache_directory(kernel_set))

    class CacheImpl(KernelCacheImpl):
        _locator_classes: list[Any] = [Locator]  # noqa: RUF012

    class Cache(KernelCache):
        _impl_class = CacheImpl

    return Cache
