"""The commands that need no server. Slow imports are deferred until a command runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from solver.cli.model_file import ModelFile
from solver.model.garbage_collection import pause_garbage_collection

FileArgument = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A file with a model or episodes, or a diagram's link."),
]
DiscountOption = Annotated[
    str | None,
    typer.Option(metavar="G", help="The discount, such as 0.95 or 9/10. It overrides the file's."),
]
ChooseOption = Annotated[
    list[str] | None,
    typer.Option("--choose", metavar="KEY=VALUE", help="An answer to a question about the file."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A parameter's value. It can be repeated."),
]
PropertyOption = Annotated[
    str | None,
    typer.Option("--property", metavar="PROPERTY", help="Analyse this instead of the values."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the HTTP API's response.")]


def solve(
    file: FileArgument,
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the response of /api/solve/, with q-values.")
    ] = False,
) -> None:
    """Print a model's values and best actions.

    The table gives the optimal values, every best action, and the values of the model's own
    policy. For a Markov chain, it gives the stationary distribution. Notes and problems go to
    standard error.
    """
    with _skip_garbage_collection():
        from solver.cli.solve_command import print_json, print_table

        print_result = print_json if as_json else print_table
        print_result(ModelFile.from_options(file, discount, assignments, choices))


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="The file or the link to read.")],
    target: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="The file to write. Its extension sets the format."),
    ],
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
) -> None:
    """Write a model in another format.

    OUT ends in .json, .csv, .tsv, .npz, .dot, .mdp, .prism or .py, and is replaced if it exists,
    but only once IN is known to be valid. What its format cannot hold is noted on standard error.
    """
    with _skip_garbage_collection():
        from solver.cli.convert_command import convert_file

        convert_file(ModelFile.from_options(source, discount, assignments, choices), target)


def chain(
    file: FileArgument,
    steps: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Add the distribution after N steps.")
    ] = None,
    has_matrices: Annotated[
        bool,
        typer.Option("--matrices", help="Add P^N, first-passage times and the fundamental matrix."),
    ] = False,
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Use an optimal policy, not the model's own.")
    ] = False,
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
    as_latex: Annotated[
        bool, typer.Option("--latex", help="Print the linear systems as LaTeX.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a Markov chain's classes and stationary distribution."""
    from solver.cli.chain_command import print_chain

    model_file = ModelFile.from_options(file, discount, assignments, choices)
    print_chain(
        model_file,
        model_file.load_model(),
        optimal=optimal,
        steps=steps,
        has_matrices=has_matrices,
        as_latex=as_latex,
        as_json=as_json,
    )


def check(
    file: FileArgument,
    text: Annotated[
        str, typer.Argument(metavar="PROPERTY", help="""Such as 'Pmax=? [F "goal"]'.""")
    ],
    assignments: SetOption = None,
    choices: ChooseOption = None,
    has_all_states: Annotated[
        bool, typer.Option("--all", help="List every state, not only the first 50.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print the probability of reaching some states, or the expected reward until then.

    PROPERTY has the syntax of PRISM. The answer from the start is followed by that of each state,
    with an action that attains it.
    """
    with _skip_garbage_collection():
        from solver.cli.check_command import print_property

        model_file = ModelFile.from_options(file, None, assignments, choices)
        print_property(model_file, text, has_all_states=has_all_states, as_json=as_json)


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Recorded episodes, or their link.")],
    method: Annotated[
        str, typer.Argument(metavar="METHOD", help="Such as monte_carlo, td, sarsa or q_learning.")
    ],
    discount: Annotated[
        str | None, typer.Option(metavar="G", help="The discount. By default the file's, or 0.9.")
    ] = None,
    alpha: Annotated[
        str | None, typer.Option(metavar="A", help="The step size, such as 1/2 or 1/n.")
    ] = None,
    has_updates: Annotated[bool, typer.Option("--updates", help="Print each update too.")] = False,
    choices: ChooseOption = None,
) -> None:
    """Print what a learner estimates from one pass over recorded episodes."""
    from solver.cli.replay_command import print_replay

    model_file = ModelFile.from_options(file, discount, None, choices)
    print_replay(model_file, method, alpha, has_updates=has_updates)


def thresholds(
    file: FileArgument,
    parameter: Annotated[str, typer.Argument(metavar="PARAMETER", help="The parameter to vary.")],
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
    property_text: PropertyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the values of a parameter at which the best actions change."""
    from solver.cli.parameter_commands import print_thresholds

    model_file = ModelFile.from_options(file, discount, assignments, choices, property_text)
    print_thresholds(model_file, parameter, as_json=as_json)


def symbolic(
    file: FileArgument,
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Use an optimal policy, not the model's own.")
    ] = False,
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
    property_text: PropertyOption = None,
    as_latex: Annotated[bool, typer.Option("--latex", help="Print P, R and v as LaTeX.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a model's values as formulas in its parameters."""
    from solver.cli.parameter_commands import print_formulas

    model_file = ModelFile.from_options(file, discount, assignments, choices, property_text)
    print_formulas(model_file, optimal=optimal, as_latex=as_latex, as_json=as_json)


def sensitivity(
    file: FileArgument,
    parameters: Annotated[
        list[str] | None, typer.Argument(metavar="[PARAMETER]...", help="None, one or two.")
    ] = None,
    state: Annotated[
        str | None, typer.Option(metavar="S", help="The tornado's state, instead of the start.")
    ] = None,
    policy: Annotated[
        bool, typer.Option("--policy", help="Use the model's own policy, not an optimal one.")
    ] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write the chart as a web page.")
    ] = None,
    discount: DiscountOption = None,
    assignments: SetOption = None,
    choices: ChooseOption = None,
    property_text: PropertyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how a model responds to its parameters.

    With no PARAMETER, this gives a tornado chart over all of them. With one, it gives the values
    against it, and with two, a map of the optimal policy.
    """
    from solver.cli.parameter_commands import print_sensitivity

    model_file = ModelFile.from_options(file, discount, assignments, choices, property_text)
    print_sensitivity(
        model_file,
        parameters or [],
        state=state,
        optimal=not policy,
        chart_path=chart,
        as_json=as_json,
    )


@contextmanager
def _skip_garbage_collection() -> Iterator[None]:
    """Disable garbage collection, also at exit: a command's objects stay alive until then."""
    with pause_garbage_collection():
        yield
        gc.freeze()
