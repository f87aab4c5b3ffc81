"""The numba decorators, which cache machine code in the directory that `kernel_cache` selects."""

from collections.abc import Callable
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.extending import register_jitable

from solver.numerics.kernel_cache import find_cache_directory

Function = TypeVar("Function", bound=Callable[..., Any])

DEFAULT_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


class KernelLocator(caching._CacheLocator):  # noqa: SLF001
    """Locates the cache independently of the sources' paths and modification times."""

    def __init__(self, py_file: str) -> None:
        self._py_file = py_file

    @classmethod
    def from_function(cls, _py_func: Any, py_file: str) -> "KernelLocator":
        return cls(py_file)

    def get_cache_path(self) -> str:
        return str(find_cache_directory())

    def get_source_stamp(self) -> int:
        """Return a constant, since the directory's name already identifies the sources."""
        return 0

    def get_disambiguator(self) -> str:
        return "kernel"


class KernelCacheImpl(caching.CompileResultCacheImpl):
    _locator_classes: list[Any] = [KernelLocator]  # noqa: RUF012


class KernelCache(caching.FunctionCache):
    """A cache whose I/O errors cost a compilation, but never fail a solve."""

    _impl_class = KernelCacheImpl
    has_failed_save = False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (OSError, EOFError, UnpicklingError):
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except (OSError, EOFError, UnpicklingError):
            KernelCache.has_failed_save = True


def compiled(function: Function) -> Function:
    """Compile `function` on its first call. It runs without the GIL."""
    return _compile_with_cache(function)


def kernel(function: Function) -> Function:
    """Compile a loop that allocates nothing, without reference counts for its arrays.

    numba cannot always remove those from inlined calls, where they cost more than a row's product.
    """
    return _compile_with_cache(function, _nrt=False)


def vectorised(function: Function) -> Function:
    """Compile a `kernel` whose sums may be reassociated."""
    return _compile_with_cache(function, fastmath={"contract", "reassoc"}, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a `kernel` that LLVM inlines. Once per row or state, a call would cost too much."""
    return _compile_with_cache(function, _nrt=False, forceinline=True)


def merged_into_caller(function: Function) -> Function:
    """Compile `function` as part of its only caller, to save compilation time.

    numba optimises all the code that a function calls again at each level of the call chain.
    """
    return cast("Function", numba.njit(inline="always")(function))


# For a function that is interpreted if Python calls it, and compiled if compiled code does.
jitable: Callable[[Function], Function] = register_jitable(error_model="numpy")


def _compile_with_cache(function: Function, **options: Any) -> Function:
    dispatcher: Any = numba.njit(**DEFAULT_OPTIONS | options)(function)
    if find_cache_directory():
        # This is what `cache=True` does, with numba's own locators.
        dispatcher._cache = KernelCache(function)  # noqa: SLF001
    return cast("Function", dispatcher)
