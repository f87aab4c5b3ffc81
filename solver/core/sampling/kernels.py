"""Kernels: functions that run both as plain Python and as machine code, from one source.

The interpreter runs them on fractions, and on floats until loading numba pays. Both ways perform
the same float operations in the same order, so a run can switch at any time, with equal results.

A kernel takes `Struct` objects, and uses only their annotated attributes, arithmetic and other
kernels. Machine code checks no index, so the caller must size every array beforehand.
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from solver.core.sampling.structs import Struct, StructLayout
from solver.numerics.kernel_cache import KernelSetName
from solver.numerics.kernel_loader import request_kernel_set

Function = TypeVar("Function", bound=Callable[..., Any])

# The loop iterations that a process interprets before it requests machine code: about as long as
# loading takes, without and with the import of numba. Then those before it waits for the compiler.
LOAD_ITERATIONS, IMPORT_ITERATIONS, WAIT_ITERATIONS = 5_000, 80_000, 600_000

KERNEL_FUNCTIONS: list[Callable[..., Any]] = []
_interpreted_iterations: Counter[KernelSetName] = Counter()


def kernel(function: Function) -> Function:
    """Let machine code call `function`, which is returned unchanged."""
    KERNEL_FUNCTIONS.append(function)
    return function


class EntryPoint:
    """A kernel that Python calls with instances of `struct_classes`.

    `function` returns its number of loop iterations, which decides when machine code is loaded.
    """

    def __init__(
        self, kernel_set: KernelSetName, function: Callable[..., int], *struct_classes: type[Struct]
    ) -> None:
        self._kernel_set, self._function = kernel_set, function
        self._struct_classes = struct_classes
        self._machine_code: Callable[..., int] | None = None

    def load_machine_code(self) -> None:
        from solver.core.sampling.compilation import compile_function

        if not self._machine_code:
            self._machine_code = compile_function(
                self._kernel_set, self._function, KERNEL_FUNCTIONS, self._layouts
            )

    def run(self, *structs: Struct, is_exact: bool = False) -> None:
        """Call the kernel. `is_exact` says that the scalars of `structs` are fractions."""
        if is_exact:
            self._function(*structs)
        elif self._machine_code:
            arguments = list(map(StructLayout.pack_fields, self._layouts, structs))
            self._machine_code(*arguments)
            for layout, instance, packed in zip(self._layouts, structs, arguments, strict=True):
                if layout.scalar_types:
                    layout.unpack_scalars(instance, packed)
        else:
            _interpreted_iterations[self._kernel_set] += self._function(*structs)
            count = _interpreted_iterations[self._kernel_set]
            if count > (LOAD_ITERATIONS if "numba" in sys.modules else IMPORT_ITERATIONS):
                request_kernel_set(self._kernel_set, should_wait=count > WAIT_ITERATIONS)

    @cached_property
    def _layouts(self) -> list[StructLayout]:
        return list(map(StructLayout, self._struct_classes))
