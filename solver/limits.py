"""Configurable limits. docs/limits.md lists them, together with the fixed ones.

A process starts with the library defaults, which reject only infeasible inputs. Server workers
apply the server's limits, which bound a request to seconds of CPU time and a gigabyte of memory.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from solver.diagnostics import TooLargeError

LARGER_MODELS_HINT = "MDPboard's Python library and command line take far more."
PASSES_PER_SWEEP = 5


@dataclass
class Limit:
    """An upper limit: `most` is the current maximum, and `server_default` a server's default."""

    name: str
    most: int
    server_default: int
    unit: str = ""
    is_server_limit: bool = False

    @property
    def environment_variable(self) -> str:
        return f"MDPBOARD_MAX_{self.name}"

    def check_count(self, count: int, template: str, path: Iterable[str | int] = ()) -> None:
        """Raise TooLargeError if `count` exceeds the limit. It replaces `{}` in `template`."""
        if count > self.most:
            owner = "this server's" if self.is_server_limit else "the"
            description = template.replace("{}", f"{count:,}")
            raise self.make_error(
                f"{description}, and {owner} limit is {self.most:,}{self.unit}.", path
            )

    def make_error(self, message: str, path: Iterable[str | int] = ()) -> TooLargeError:
        """Return an error with `message`, followed by instructions for raising the limit."""
        if self.is_server_limit:
            hint = f"{LARGER_MODELS_HINT} An administrator can raise {self.environment_variable}."
        else:
            hint = f"In Python, you can raise solver.limits.{self.name}.most."
        return TooLargeError.from_message(f"{message} {hint}", path)


STATES = Limit("STATES", 10_000_000, server_default=25_000)
TRANSITIONS = Limit("TRANSITIONS", 50_000_000, server_default=250_000)
# The transitions that rules generate, and the rows of each table on the way to them.
GENERATED_TRANSITIONS = Limit("GENERATED_TRANSITIONS", 50_000_000, server_default=5_000_000)
# The reachable states of a PRISM model, and the length of its text.
PRISM_STATES = Limit("PRISM_STATES", 10_000_000, server_default=100_000)
PRISM_CHARACTERS = Limit("PRISM_CHARACTERS", 100_000_000, server_default=300_000)
SWEEPS = Limit("SWEEPS", 10_000_000, server_default=100_000)
# Sweeps × states.
SWEEP_VALUES = Limit("SWEEP_VALUES", 1_000_000_000, server_default=5_000_000)
# These two apply only to the HTTP API. When learning, MOVES also counts updates.
EPISODES = Limit("EPISODES", 100_000, server_default=100_000)
MOVES = Limit("MOVES", 1_200_000, server_default=1_200_000)
# The entries of a dense matrix, and the cells of a table.
MATRIX_ENTRIES = Limit("MATRIX_ENTRIES", 1_000_000_000, server_default=5_000_000)
# Applies to DOT and .mdp files, whose parsers are slower than those of JSON and CSV.
TEXT_CHARACTERS = Limit("TEXT_CHARACTERS", 2_000_000_000, server_default=16_000_000)
# The total length of a model's distinct expressions.
EXPRESSION_CHARACTERS = Limit("EXPRESSION_CHARACTERS", 100_000_000, server_default=200_000)
# Applies only to the HTTP API.
RESPONSE_MB = Limit("RESPONSE_MB", 128, server_default=128, unit=" MB")
NPZ_MB = Limit("NPZ_MB", 16_000, server_default=256, unit=" MB")
XLSX_MB = Limit("XLSX_MB", 1_000, server_default=20, unit=" MB")

LIMITS = [limit for limit in globals().values() if isinstance(limit, Limit)]


def to_megabytes(byte_count: int) -> int:
    """Convert `byte_count` to megabytes, rounding up."""
    return -(-byte_count // 2**20)


def get_max_sweeps(state_count: int, passes: int = 1, weight: int = 1) -> tuple[int, Limit]:
    """Return the maximum number of value vectors in a trace, and the limit that imposes it.

    Each vector takes `passes` passes over the model to compute, and counts as `weight` sweeps.
    """
    count_limit = min(SWEEPS.most, PASSES_PER_SWEEP * SWEEPS.most // passes)
    size_limit = SWEEP_VALUES.most // state_count
    binding_limit = SWEEPS if count_limit < size_limit else SWEEP_VALUES
    return max(1, min(count_limit, size_limit) // weight), binding_limit


def read_server_limits(environment: Mapping[str, str]) -> dict[str, int]:
    """Return each server limit by name, from `environment` or else its default."""
    values = {}
    for limit in LIMITS:
        text = environment.get(limit.environment_variable) or str(limit.server_default)
        if not text.isdecimal() or int(text) == 0:
            raise ValueError(
                f"{limit.environment_variable} must be a whole number above 0, not {text!r}."
            )
        values[limit.name] = int(text)
    return values


def apply_server_limits(values: Mapping[str, int]) -> None:
    """Set this process's limits to `values`, as returned by `read_server_limits`."""
    for limit in LIMITS:
        limit.most, limit.is_server_limit = values[limit.name], True
