"""The data of kernels: objects that are plain Python, and that can be packed as C structs."""

import struct
from array import array
from collections.abc import Callable, Iterable
from fractions import Fraction
from operator import attrgetter, itemgetter
from typing import Annotated, Any, NamedTuple, TypeAlias, get_type_hints

Scalar: TypeAlias = float | Fraction
# An `array.array` of int64. An array of scalars holds float64, or is a list in an exact run.
Integers: TypeAlias = Annotated[Any, int]
Scalars: TypeAlias = Annotated[Any, float]

# A larger setting cannot be reached, and would overflow an int64.
MAX_COUNT = 2**62
# Every field takes FIELD_BYTES, so none needs padding.
FIELD_BYTES = 8
SCALAR_FORMATS: dict[object, str] = {bool: "?7x", int: "q", float: "d", Scalar: "d"}
_get_address = itemgetter(0)


class Struct:
    """An object that kernels can use. Its annotated attributes are the fields of a C struct."""


class PackedStruct(NamedTuple):
    """The bytes of a C struct. numba reads a record argument from the attribute `data`."""

    data: bytearray


class StructLayout:
    """The C struct of a subclass of `Struct`: its scalars, and then pointers to its arrays."""

    def __init__(self, struct_class: type[Struct]) -> None:
        hints = get_type_hints(struct_class, include_extras=True)
        self.scalar_types = {name: hint for name, hint in hints.items() if hint in SCALAR_FORMATS}
        self.array_types = {name: hints[name] for name in hints if name not in self.scalar_types}
        scalar_format = "=" + "".join(map(SCALAR_FORMATS.__getitem__, self.scalar_types.values()))
        self._scalars = struct.Struct(scalar_format)
        self._fields = struct.Struct(scalar_format + "Q" * len(self.array_types))
        self._get_scalars = _create_getter(list(self.scalar_types))
        self._get_arrays = _create_getter(list(self.array_types))

    def pack_fields(self, instance: Struct) -> PackedStruct:
        """Return the struct. Its pointers are valid until an array of `instance` is resized."""
        addresses = map(_get_address, map(array.buffer_info, self._get_arrays(instance)))
        return PackedStruct(bytearray(self._fields.pack(*self._get_scalars(instance), *addresses)))

    def unpack_scalars(self, instance: Struct, packed: PackedStruct) -> None:
        scalars = self._scalars.unpack_from(packed.data)
        vars(instance).update(zip(self.scalar_types, scalars, strict=True))


def create_integers(values: Iterable[int] = ()) -> Integers:
    return array("q", values)


def create_scalars(values: Iterable[Any] = (), *, is_exact: bool = False) -> Scalars:
    return list(values) if is_exact else array("d", values)


def reserve_items(items: Integers | Scalars, count: int) -> None:
    """Pad `items` with zeros to at least `count` items."""
    if len(items) < count:
        zero = array(items.typecode, [0]) if isinstance(items, array) else [0]
        items.extend(zero * (count + count // 2 - len(items)))


def _create_getter(names: list[str]) -> Callable[[Struct], Iterable[Any]]:
    if len(names) > 1:
        return attrgetter(*names)
    return lambda instance: [getattr(instance, name) for name in names]
