"""The discounts at which optimal actions change, against hand calculations and exact scans."""

import math
import random
from fractions import Fraction

import pytest
from flint import fmpq, fmpz_poly
from plotly.graph_objects import Figure

from solver import Model, discount_switches, solve
from solver.core.parametric.roots import Root, find_adjacent_roots
from solver.examples import example
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
    generate_sparse_document,
    load_example_model,
    post_request,
)
from tests.solver.seeds import list_seeds


def build_polynomial_model(*rewards):
    """The value of "go" is the polynomial in γ with coefficients `rewards`; "stay" has value 0."""
    rows = [(f"s{k}", "go", f"s{k + 1}", 1, str(reward)) for k, reward in enumerate(rewards)]
    return build_model([("s0", "stay", "end"), *rows])


def find_optimal_actions(model_document, discount):
    return solve(Model.from_document({**model_document, "discount": str(discount)})).actions


def test_student_mdp_has_two_switches():
    status, response = post_request("discounts", example("student-mdp")["model"])
    first, second = response["switches"]
    assert (status, first["exact"], second["exact"]) == (200, "1/5", None)
    assert first["changes"] == [{"state": "Class 2", "before": ["Sleep"], "after": ["Study"]}]
    assert second["changes"] == [{"state": "Class 1", "before": ["Facebook"], "after": ["Study"]}]
    root = second["discount"]
    # The value of Study equals that of alternating Facebook and Quit indefinitely.
    assert -2 - 2 * root + 10 * root**2 == pytest.approx(-1 / (1 - root**2), abs=1e-14)
    assert (
        response["summary"] == "The best actions change at exactly 2 values of γ between 0 and 1."
    )


def test_narrow_optimality_interval_is_found():
    low = Fraction(1, 3)
    high = low + Fraction(1, 10**12)
    first_switch, second_switch = discount_switches(
        build_polynomial_model(-low * high, low + high, -1)
    ).switches
    assert (first_switch.exact, second_switch.exact) == (low, high)
    assert (first_switch.changes[0].after, second_switch.changes[0].after) == (["go"], ["stay"])


@pytest.mark.parametrize(
    ("coefficients", "roots"),
    [
        ((-1, 0, 2), [math.sqrt(0.5)]),
        ((1, -8, 8), [(2 - math.sqrt(2)) / 4, (2 + math.sqrt(2)) / 4]),
        ((-1, 4, -4), []),  # A double root at 1/2.
        ((-1, 6, -12, 8), [0.5]),  # A triple root.
        ((0, 1, -1), []),  # Ties at 0 and 1.
        ((0, 0), []),
    ],
)
def test_switches_are_sign_changes_of_the_advantage(coefficients, roots):
    switches = discount_switches(build_polynomial_model(*coefficients)).switches
    assert [switch.discount for switch in switches] == pytest.approx(roots, abs=1e-15)


@pytest.mark.parametrize(
    "model_document",
    [generate_small_document(seed, 0.5) for seed in list_seeds(24)]
    + [generate_sparse_document(seed, 8, 0.5) for seed in range(4)]
    + [build_slippery_grid(4, 0.5)],
)
def test_switches_match_exact_scan(model_document):
    analysis = discount_switches(Model.from_document(model_document), sample_values=False)
    epsilon = Fraction(1, 10**11)
    switch_discounts = [Fraction(s.discount).limit_denominator(10**13) for s in analysis.switches]
    scan = [Fraction(k, 7) + epsilon for k in range(1, 7)] + [1 - epsilon]
    scan += [discount + offset for discount in switch_discounts for offset in (-epsilon, epsilon)]
    optimal_actions, pending_switches = (
        find_optimal_actions(model_document, epsilon),
        list(analysis.switches),
    )
    for discount in sorted(scan):
        while pending_switches and pending_switches[0].discount < discount:
            changes = pending_switches.pop(0).changes
            assert changes
            for change in changes:
                assert optimal_actions[change.state] == change.before != change.after
                optimal_actions[change.state] = change.after
        assert optimal_actions == find_optimal_actions(model_document, discount)


@pytest.mark.parametrize("objective", ["max", "min"])
def test_sampled_values_match_ordinary_solve(objective):
    model = Model.from_document(generate_sparse_document(0, 8, 0.5) | {"objective": objective})
    analysis = discount_switches(model)
    sampled_values = analysis.values[analysis.discounts.tolist().index(0.5)]
    assert sampled_values == pytest.approx(solve(model).values)


def test_adjacent_roots_are_those_that_flint_isolates():
    """The polynomials have shared and repeated factors, and each start is a root of one of them."""
    for seed in list_seeds(20):
        rng = random.Random(seed)
        factors = [fmpz_poly([rng.randint(-9, 9) or 1 for _ in range(3)]) for _ in range(6)]
        polynomials = [math.prod(rng.choices(factors, k=3)) for _ in range(4)]
        roots = {
            float(root.real) for root, _ in math.prod(polynomials).complex_roots() if root.imag == 0
        }
        start, end = Root.from_fraction(fmpq(-10)), Root.from_fraction(fmpq(10))
        for point in (fmpq(numerator, 101) for numerator in range(-300, 300, 67)):
            start, next_root = find_adjacent_roots(polynomials, point, start, end)
            expected = [
                max((root for root in roots if root < float(point)), default=-10),
                min((root for root in roots if root > float(point)), default=10),
            ]
            assert [float(start), float(next_root)] == pytest.approx(expected), seed


def test_sampling_brackets_switches_and_is_reported(monkeypatch):
    monkeypatch.setattr("solver.methods.thresholds.result.MAX_EXACT_STATES", 0)
    analysis = discount_switches(load_example_model("student-mdp"))
    assert [(s.above, s.discount) for s in analysis.switches] == [(0.2, 0.21), (0.4, 0.41)]
    assert [s.changes[0].before for s in analysis.switches] == [["Sleep"], ["Facebook"]]
    assert analysis.complete_to == 0
    assert "only sampled" in analysis.summary


def test_timeout_limits_complete_to():
    analysis = discount_switches(build_polynomial_model(-1, 2), seconds=0)
    assert (analysis.switches, analysis.complete_to) == ([], 0.5)
    assert "only sampled beyond γ = 0.5" in analysis.summary


def test_chart_range_clips_unbounded_values():
    charts = post_request("discounts", build_document([("A", "", "A", 1, 1)]))[1]["charts"]
    values, scaled = Figure(charts["values"]), Figure(charts["scaled"])
    assert values.data[0].y[-1] == pytest.approx(1000)
    assert 10 < values.layout.yaxis.range[1] < 11
    assert scaled.data[0].y == pytest.approx([1] * 101)


def test_switches_without_charts_are_sampled_only_if_the_exact_search_stops():
    _, response = post_request("discounts", example("student-mdp")["model"], charts=False)
    assert [switch["exact"] for switch in response["switches"]] == ["1/5", None]
    assert (response["charts"], response["complete_to"]) == ({}, 1)

    model = build_polynomial_model(-1, 2)
    assert discount_switches(model, sample_values=False).values.size == 0
    assert "only sampled" in discount_switches(model, seconds=0, sample_values=False).summary


def test_model_over_state_limit_returns_413():
    assert post_request("discounts", build_slippery_grid(32, 0.9))[0] == 413


def test_small_array_model_is_searched_exactly():
    """State 0 takes 1 now or 4 a step later, which are equal at γ = 1/4."""
    P = [[[0, 0, 1], [0, 0, 1], [0, 0, 1]], [[0, 1, 0], [0, 0, 1], [0, 0, 1]]]
    analysis = discount_switches(Model.from_arrays(P, [[1, 0], [4, 4], [0, 0]], 0.9))
    assert [switch.exact for switch in analysis.switches] == [Fraction(1, 4)]
    assert analysis.complete_to == 1
