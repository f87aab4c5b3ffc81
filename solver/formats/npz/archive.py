"""Looks up the arrays of an .npz archive by their common names. It never unpickles."""

import io
import math
import re
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy

from solver import limits
from solver.diagnostics import ModelError, format_list, quote_text
from solver.formats.syntax_errors import make_file_error

# Each canonical key and its aliases, in lower case with letters and digits only.
KEY_ALIASES = {
    "P": "p t transition transitions transitionmatrix transitionmatrices transitionprobs "
    "transitionprobabilities probabilities probs ppi",
    "R": "r reward rewards rewardmatrix staterewards rpi",
    "costs": "c cost",
    "discount": "gamma γ beta discountfactor",
    "states": "statenames statelabels names",
    "actions": "actionnames actionlabels",
    "state_indices": "sindices",
    "action_indices": "aindices",
    "terminal": "terminals terminalstates isterminal done",
    "start": "startstate startstates startdistribution startprobs initialstate initialstates "
    "initialdistribution initialstatedistrib initialprobs isd s0 mu0 rho0 d0",
    "policy": "pi",
}


class Archive:
    """An .npz archive. `unused_keys` lists the arrays not yet requested, for a note."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except (BadZipFile, NotImplementedError, ValueError):
            advice = "Save one with np.savez(file, P=P, R=R)."
            raise make_file_error(f"This is not a complete .npz file. {advice}") from None
        _check_size(sum(member.file_size for member in self._zip.infolist()))
        self._members = {name.removesuffix(".npy"): name for name in self._zip.namelist()}
        self.keys = list(self._members)
        self.unused_keys = list(self._members)

    def list_unused_arrays(self) -> Iterator[tuple[str, Any]]:
        """Yield the name and contents of each unused array of real numbers."""
        for name in self.unused_keys:
            try:
                array = self._read_array(name)
            except Exception:  # noqa: BLE001, S112  An array that is not needed may be unreadable.
                continue
            if array.dtype.kind in "iuf":
                yield name, array

    def mark_used(self, name: str) -> None:
        self.unused_keys = [other for other in self.unused_keys if other != name]

    def get_array(self, key: str) -> Any:
        """Return the array named `key` or one of its aliases, or None."""
        aliases = {_normalize_key(key), *KEY_ALIASES.get(key, "").split()}
        matches = [name for name in self.keys if _normalize_key(name) in aliases]
        if len(matches) > 1 and key not in matches:
            raise make_file_error(
                f"{format_list(matches)} could each be {key}. Keep one, or call it {key}."
            )
        if not matches:
            return None
        name = key if key in matches else matches[0]
        self.mark_used(name)
        try:
            return self._read_array(name)
        except ModelError:
            raise
        except Exception:  # noqa: BLE001  NumPy evaluates the header and can raise anything.
            raise make_file_error(f"The array {quote_text(name)} is damaged.") from None

    def _read_array(self, name: str) -> Any:
        with self._zip.open(self._members[name]) as member:
            # Check the size first: NumPy allocates whatever shape the header declares.
            is_version_1 = npy.read_magic(member) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
            shape, _, dtype = read_header(member)
            if dtype.hasobject:
                raise make_file_error(
                    f"{quote_text(name)} holds pickled Python objects, which are never loaded. "
                    "Save it as a plain array of numbers or of text."
                )
            _check_size(math.prod(shape) * max(dtype.itemsize, np.dtype(float).itemsize))
            member.seek(0)
            array = npy.read_array(member, allow_pickle=False)
        if dtype.kind == "U":
            # Validate the code points: NumPy accepts any four bytes as a character.
            array.astype(dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
        return array


def _normalize_key(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _check_size(size: int) -> None:
    limits.NPZ_MB.check_count(limits.to_megabytes(size), "The arrays unpack to {} MB")
