"""The Python names of version 1 still exist. Additions pass; a removal or a rename fails."""

import inspect
import math
import pkgutil
from operator import attrgetter
from pathlib import Path

import pytest

import solver
from solver.examples import example

DECLARATIONS = (Path(__file__).parent / "version-1/python.txt").read_text().splitlines()[1:]
SIGNATURES = dict(line.removesuffix(")").split("(", 1) for line in DECLARATIONS if "(" in line)
NAMES = [line.partition("(")[0] for line in DECLARATIONS]

RESULT_FIELDS = "states values q exact error_bound notes figures"
AVERAGE_FIELDS = "gain bias exact_gain exact_bias error_bound summary notes"
# An expression that builds a record, and the attributes of that record that the docs show.
RECORD_FIELDS = {
    "model": "graph notes in_fractions by_action edit to_networkx",
    "evaluate(model)": RESULT_FIELDS,
    "solve(model)": f"{RESULT_FIELDS} actions choice",
    "matrices(model)": "P_pi R_pi system",
    "bellman_equation(solve(model), 'cool')": "value reward future terms",
    "improve(model)": "changes summary",
    "write_out(model)": "latex",
    "check_answers(model, {('iteration_sweeps', 'cool'): '23/8'}).popitem()[1]": "verdict slips",
    "check_answers(model, {('iteration_sweeps', 'cool'): '23/8'}).popitem()[1].slips[0]": "name",
    "value_iteration(model)": "values errors converged exact_from optimal_from summary figures",
    "next(steps(Run(model, 'value_iteration')))": "caption values q equation",
    "contraction(model)": "distances bounds",
    "backward_induction(model, 2)": "values actions exact error_bound",
    "fit_values(model, [[1], [1], [0]])": (
        "weights values residuals errors features verdict summary"
    ),
    "discount_switches(model)": "switches complete_to summary values discounts",
    "analyse_chain(model)": (
        "classes after long_run stationary absorption steps_to_absorption summary"
    ),
    "linear_program(model)": (
        "weights values visits occupation slack tight policy primal_objective dual_objective "
        "error_bound occupation_error notes written"
    ),
    "evaluate_average(model)": AVERAGE_FIELDS,
    "average_reward(model)": f"{AVERAGE_FIELDS} actions choice",
    "relative_value_iteration(model, 2)": (
        "values differences lower upper spans errors converged summary notes figures"
    ),
    "run_episode(model)": "steps total ended exact tex summary notes",
    "sample_returns(model, 5)": (
        "returns mean standard_error exact cut_off exact_to_cutoff figures summary notes"
    ),
    "q_learning(model, 5, cutoff=10)": (
        "values q target.name target.exact error measured errors at_start returns ended ends "
        "route greedy_value figures summary notes"
    ),
    "next(updates(model, Learner('td'), first=1))": "position update.tex values q",
    "ModelError([])": "problems",
}


@pytest.fixture(scope="module")
def model():
    document = example("racing-car")["model"]
    return solver.Model.from_document({**document, "exercise": {"ask": ["iteration_sweeps"]}})


def parse_parameters(source):
    return inspect.signature(eval(f"lambda {source}: None", {"inf": math.inf})).parameters


@pytest.mark.parametrize("name", NAMES)
def test_public_name_is_importable(name):
    pkgutil.resolve_name(name)
    module, _, attribute = name.partition(":")
    if module == "solver":
        assert attribute.partition(".")[0] in solver.__all__


@pytest.mark.parametrize("name", SIGNATURES)
def test_signature_keeps_parameter_names_positions_and_defaults(name):
    released = parse_parameters(SIGNATURES[name])
    current = inspect.signature(pkgutil.resolve_name(name)).parameters
    for index, expected in enumerate(released.values()):
        if expected.kind in (expected.VAR_POSITIONAL, expected.VAR_KEYWORD):
            assert expected.kind in [parameter.kind for parameter in current.values()]
            continue
        actual = current[expected.name]
        assert actual.default == expected.default, expected.name
        assert actual.kind in (expected.kind, actual.POSITIONAL_OR_KEYWORD), expected.name
        if expected.kind == expected.POSITIONAL_OR_KEYWORD:
            assert list(current)[index] == expected.name
    for added in (current[key] for key in current.keys() - released.keys()):
        is_variadic = added.kind in (added.VAR_POSITIONAL, added.VAR_KEYWORD)
        assert is_variadic or added.default is not added.empty, added.name


@pytest.mark.parametrize("expression", RECORD_FIELDS)
def test_record_has_documented_attributes(expression, model):
    namespace = {name: getattr(solver, name) for name in solver.__all__}
    record = eval(expression, {**namespace, "model": model})
    attrgetter(*RECORD_FIELDS[expression].split())(record)


def test_chain_after_accepts_steps_keyword(model):
    solver.analyse_chain(model).after(steps=1)


@pytest.mark.parametrize(
    "name", [name for name, source in SIGNATURES.items() if "**sampling" in source]
)
def test_sampling_function_accepts_episode_options(name, model):
    arguments = [solver.Learner("td")] if "learner" in SIGNATURES[name] else []
    options = {"seed": 1, "start": "cool", "anywhere": False, "cutoff": 2, "budget": 100}
    pkgutil.resolve_name(name)(model, *arguments, **options)
