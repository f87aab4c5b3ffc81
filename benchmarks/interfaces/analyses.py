"""The cases that send one model to one endpoint. Each function takes a size and a seed."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

import solver
from benchmarks.interfaces import inputs
from benchmarks.interfaces.calls import Case, Extractor, call_command, call_endpoint, open_view
from solver import limits

EPISODE_COUNT, STAGE_COUNT = 1000, 20


def build_case(
    size: str,
    document: inputs.Document,
    analyse: Callable[[solver.Model], Any],
    endpoint: str,
    extractor: Extractor,
    *,
    expected: Any = None,
    command: Sequence[str] = (),
    view: str | None = None,
    **options: Any,
) -> Case:
    """Return the case in which `analyse` equals what `extractor` reads from `endpoint`.

    Every interface starts from `document`, so every time includes building the model.
    """
    return Case(
        size,
        expected,
        lambda _: lambda: analyse(solver.Model.from_document(document)),
        call_endpoint(endpoint, {"model": document, **options}, extractor),
        call_command(document, command, extractor) if command else None,
        open_view(document, view, endpoint, extractor) if view else None,
    )


def build_solve_case(state_count: int, seed: int) -> Case:
    document, value = inputs.build_planted_model(state_count, seed)
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: solver.solve(model).values[0],
        "solve",
        ("optimal", "values", "s0"),
        expected=value,
        command=["solve"],
        view="values=optimal",
    )


def build_matrices_case(state_count: int, seed: int) -> Case:
    document, _ = inputs.build_planted_model(state_count, seed)
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: solver.matrices(model).R_pi[0],
        "matrices",
        ("R_pi", 0),
        expected=document["transitions"][0]["reward"],
        view="tab=values&values=policy",
        sparse=True,
    )


def build_iteration_case(algorithm: str, state_count: int, seed: int) -> Case:
    document, _ = inputs.build_planted_model(state_count, seed)
    del document["policy"]
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: getattr(solver, algorithm)(model).sweeps,
        "trace",
        ("sweeps",),
        view=f"tab=iterate&algorithm={algorithm}",
        algorithm=algorithm,
        values=False,
    )


def build_horizon_case(state_count: int, seed: int) -> Case:
    document, _ = inputs.build_planted_model(state_count, seed)
    return build_case(
        f"{state_count:,} states",
        document | {"horizon": {"stages": STAGE_COUNT}},
        lambda model: solver.backward_induction(model).values[0, 0],
        "horizon",
        ("values", 0, 0),
        view="tab=iterate&algorithm=backward_induction",
    )


def build_fit_case(state_count: int, seed: int) -> Case:
    return build_case(
        f"{state_count:,} states",
        inputs.build_planted_model(state_count, seed).document,
        lambda model: solver.fit_values(model).values[1, 0],
        "fit",
        ("values", 1, 0),
    )


def build_program_case(state_count: int, seed: int) -> Case:
    document, value = inputs.build_planted_model(state_count, seed)
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: solver.linear_program(model).values[0],
        "program",
        ("values", "values", 0),
        expected=value,
        view="tab=analyse&analysis=program",
    )


def build_average_case(state_count: int, seed: int) -> Case:
    document, gain = inputs.build_planted_model(state_count, seed, has_gain=True)
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: solver.average_reward(model).gain[0],
        "average",
        ("gain", "values", 0),
        expected=gain,
        view="tab=analyse&analysis=average",
    )


def build_discounts_case(state_count: int, seed: int) -> Case:
    return build_case(
        f"{state_count:,} states",
        inputs.build_planted_model(state_count, seed).document,
        lambda model: len(solver.discount_switches(model).switches),
        "discounts",
        lambda response: len(response["switches"]),
        view="tab=analyse&analysis=discount",
    )


def build_chain_case(state_count: int, seed: int) -> Case:
    p = inputs.sample_probability(seed)
    return build_case(
        f"{state_count:,} states",
        inputs.build_lazy_walk(state_count, p),
        lambda model: solver.analyse_chain(model).steps_to_absorption[1],
        "chain",
        ("steps_to_absorption", "values", 1),
        expected=(state_count - 2) / p,
        command=["chain"],
        view="tab=analyse&analysis=chain",
    )


def build_returns_case(state_count: int, seed: int) -> Case:
    return build_case(
        f"{state_count:,} states",
        inputs.build_planted_model(state_count, seed).document,
        lambda model: solver.sample_returns(model, EPISODE_COUNT).mean,
        "returns",
        ("mean",),
        view=f"tab=learn&algorithm=returns&episodes={EPISODE_COUNT}",
        episodes=EPISODE_COUNT,
    )


def build_learner_case(method: Any, state_count: int, seed: int) -> Case:
    learner, budget = solver.Learner(method), limits.MOVES.server_default
    return build_case(
        f"{state_count:,} states",
        inputs.build_planted_model(state_count, seed).document,
        lambda model: solver.learn(model, learner, EPISODE_COUNT, budget=budget).error,
        "learn",
        ("runs", 0, "error"),
        view=f"tab=learn&algorithm={method}&against=none&episodes={EPISODE_COUNT}",
        learners=[method],
        episodes=EPISODE_COUNT,
    )


def build_thresholds_case(side: int, seed: int) -> Case:
    return build_case(
        f"{side}×{side} grid",
        inputs.build_parametric_grid(side, seed),
        lambda model: [entry.value for entry in solver.find_thresholds(model, "slip").thresholds],
        "thresholds",
        lambda response: [entry["value"] for entry in response["thresholds"]],
        command=["thresholds", "slip"],
        view="values=optimal",
        parameter="slip",
    )


def build_policy_map_case(side: int, seed: int) -> Case:
    return build_case(
        f"{side}×{side} grid",
        inputs.build_parametric_grid(side, seed),
        lambda model: len(solver.map_policies(model, "slip", "r").policies),
        "policy_map",
        lambda response: len(response["policies"]),
        command=["sensitivity", "slip", "r"],
        view="tab=analyse&analysis=map&xaxis=slip&yaxis=r",
        x="slip",
        y="r",
    )


def build_formulas_case(side: int, seed: int) -> Case:
    return build_case(
        f"{side}×{side} grid",
        inputs.build_parametric_grid(side, seed),
        lambda model: solver.solve_symbolic(model, optimal=True).values,
        "symbolic",
        ("values",),
        command=["symbolic", "--optimal"],
        view="tab=analyse&analysis=formulas&values=optimal",
        of="optimal",
    )


def build_rules_case(side: int, seed: int) -> Case:
    p, discount = inputs.sample_probability(seed), 0.999
    # E[γ^T] for the time T of one successful move.
    move_factor = discount * p / (1 - discount * (1 - p))
    return build_case(
        f"{side**2:,} states",
        inputs.build_lattice(side, p, discount),
        lambda model: solver.solve(model).values[0],
        "solve",
        ("optimal", "values", "x=0, y=0"),
        expected=(move_factor ** (2 * side - 2) - 1) / (1 - discount),
        command=["solve"],
        view="values=optimal",
        q=False,
    )


def build_property_case(size: str, document: inputs.Document, text: str, expected: float) -> Case:
    return build_case(
        size,
        document,
        lambda model: solver.check_property(model, text).value,
        "property",
        ("value",),
        expected=expected,
        command=["check", text],
        view=f"tab=analyse&analysis=reachability&column=values&property={quote(text)}",
        property=text,
    )


def build_prism_case(side: int, seed: int) -> Case:
    p, n = inputs.sample_probability(seed), side - 1
    document, text = inputs.build_prism_lattice(side, p), f"Rmin=? [F x={n} & y={n}]"
    return build_property_case(f"{side**2:,} states", document, text, 2 * n / p)


def build_bounded_case(side: int, seed: int) -> Case:
    p, n = inputs.sample_probability(seed), side - 1
    document, text = inputs.build_lattice(side, p, 0.9), f"Pmax=? [F<={2 * n} x={n} & y={n}]"
    return build_property_case(f"{side**2:,} states", document, text, p ** (2 * n))
