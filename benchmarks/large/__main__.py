"""Compares solve times with the fastest correct peer's, and verifies every answer."""

import argparse
import statistics
import sys
from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from benchmarks.large.case import shuffle_states
from benchmarks.large.comparison import Comparison, compare_solvers
from benchmarks.large.extremes import measure_extremes
from benchmarks.large.families import FAMILIES, GROUPS
from benchmarks.large.peers import PACKAGES, create_peer_adapters
from benchmarks.table import format_milliseconds, print_header, print_row
from solver.numerics.kernel_loader import compile_kernels

DISCOUNTS = (0.95, 0.99, 0.999)
DEFAULT_SIZES = (150, 12_000, 100_000)
# On a larger model, only the peers that were competitive on the previous size are tried.
MAX_ALL_PEERS_STATES = 30_000


def compare_family(name: str, sizes: list[int], seed: int) -> Iterator[list[Comparison]]:
    """Yield the comparisons for each size, by discount. Each is also printed to stderr."""
    competitive_peers: dict[float, set[str]] = {}
    for size in sizes:
        rng = np.random.default_rng([seed, size])
        # A dense model has as many transitions as a sparse one of `size` states, within 10×.
        state_count = min(size, round(5 * size**0.5)) if name == "dense" else size
        case = FAMILIES[name](state_count, rng)
        case = case if name in GROUPS["standard"] else shuffle_states(case, rng)
        comparisons = []
        for discount in DISCOUNTS:
            peers = competitive_peers.get(discount, ()) if size > MAX_ALL_PEERS_STATES else ()
            comparisons.append(comparison := compare_solvers(case, discount, peers))
            competitive_peers[discount] = comparison.competitive_peers
            print(
                f"{name}, {state_count:,} states, γ = {discount}:",
                f"{format_milliseconds(comparison.seconds)},",
                f"{comparison.speedup:.1f}× {comparison.peer or 'or more'}",
                file=sys.stderr,
            )
        yield comparisons


def print_group(group: str, names: list[str], sizes: list[int], seed: int) -> None:
    speedups: list[float] = []
    print()
    print_header(f"{group.capitalize()} family", *(f"{size:,} states" for size in sizes), "Time")
    for name in names:
        rows = list(compare_family(name, sizes, seed))
        speedups += [comparison.speedup for row in rows for comparison in row]
        cells = ["/".join(f"{comparison.speedup:.1f}" for comparison in row) for row in rows]
        print_row(name, *cells, format_milliseconds(rows[-1][1].seconds))
    mean = statistics.geometric_mean(speedups)
    print(f"\nThe geometric mean is {mean:.1f}×, and the least is {min(speedups):.1f}×.")


def warm_up() -> None:
    """Trigger the JIT compilation that MDPboard and QuantEcon do on first use."""
    compile_kernels()
    for name, size in (("forest", 9), ("queue", 99)):
        for adapter in create_peer_adapters(FAMILIES[name](size, np.random.default_rng(0)), 0.9):
            adapter.solve_model(adapter.build_model())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choices = [*GROUPS, *FAMILIES, "extremes"]
    parser.add_argument("--only", nargs="+", choices=choices, default=choices, metavar="NAME")
    parser.add_argument("--sizes", nargs="+", type=int, default=list(DEFAULT_SIZES))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("Peers:", ", ".join(f"{package} {version(package)}" for package in PACKAGES))
    print(f"Speed-ups are for γ = {'/'.join(map(str, DISCOUNTS))}.")
    print(f"The time is MDPboard's, at the largest size and γ = {DISCOUNTS[1]}.")
    warm_up()
    for group, families in GROUPS.items():
        if names := [name for name in families if {group, name} & set(options.only)]:
            print_group(group, names, options.sizes, options.seed)
    if "extremes" in options.only:
        measure_extremes()


if __name__ == "__main__":
    main()
