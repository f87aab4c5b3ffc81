"""The steps of a run for display: values, a policy and a caption."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from solver.core.equations.worked import backup
from solver.core.stepping.step import Step
from solver.diagnostics import format_list
from solver.methods.iteration.action_values import (
    SweepState,
    iterate_sweep_states,
    merge_sweep_states,
)
from solver.methods.iteration.policy_iteration import PolicyStage
from solver.methods.iteration.run import Run
from solver.model.sparse_matrix import Floats, Numbers
from solver.numerics.bellman import compute_action_values, find_greedy_rows
from solver.type_errors import report_type_errors

MAX_CAPTION_STATES = 4


@report_type_errors
def steps(
    run: Run, first: int = 0, *, backups: bool = False, lookahead: bool = True
) -> Iterator[Step]:
    """Iterate over the steps of a run.

    A step is a sweep, or one state's backup. In policy iteration, evaluation and improvement steps
    alternate.

    Args:
        run: The algorithm, model and settings.
        first: The index of the first step; 0 is the initial values.
        backups: Make each state's backup a step, in value iteration and policy evaluation.
        lookahead: In those two algorithms, whether `q` looks one step ahead from the step's values.
            If False, sweep k has the q_k that gave its values, and value iteration highlights the
            actions with the best q_k.

    Returns:
        An iterator of steps, each with `caption`, `values`, `q` and, for a backup, `equation`. It
        is infinite except in policy iteration.

    >>> import solver.examples
    >>> model = solver.Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> step = next(steps(Run(model, "value_iteration"), 3, backups=True))
    >>> step.equation.state, step.values
    ('Class 3', array([-1.,  0., 10.,  0.,  0.]))
    """
    if run.algorithm == "policy_iteration":
        return islice(_generate_policy_steps(run), first, None)
    if run.algorithm == "truncated_policy_iteration":
        return _generate_round_steps(run, first)
    generate_steps = _generate_backup_steps if backups else _generate_sweep_steps
    return generate_steps(run, first, lookahead)


def count_steps_per_row(run: Run, *, backups: bool) -> int:
    """Return the number of steps between consecutive rows of the trace."""
    if run.algorithm == "policy_iteration":
        return 2
    return len(run.model.states) if backups and run.unit == "sweep" else run.sweeps_per_row


def _generate_sweep_steps(run: Run, first: int, lookahead: bool) -> Iterator[Step]:
    for sweep, state in enumerate(iterate_sweep_states(run, first), first):
        position_text = f"sweep {sweep:,}"
        if lookahead:
            step = _build_greedy_step(run, position_text, state.values)
            description = f"the lookahead q_{sweep + 1}"
            yield replace(step, q_indices=state.sweep_indices + 1, q_description=description)
        else:
            yield _build_backed_up_step(run, position_text, state, f"q_{sweep}")


def _generate_backup_steps(run: Run, first: int, lookahead: bool) -> Iterator[Step]:
    model = run.model
    if first == 0:
        yield next(_generate_sweep_steps(run, 0, lookahead))
    first_sweep, first_state = divmod(max(first - 1, 0), len(model.states))
    sweep_pairs = pairwise(iterate_sweep_states(run, first_sweep))
    for sweep, (old, new) in enumerate(sweep_pairs, first_sweep + 1):
        for index, name in islice(enumerate(model.states), first_state, None):
            before, after = (
                merge_sweep_states(old, new, updated_count, model.mdp.row_states)
                for updated_count in (index, index + 1)
            )
            position_text = f"sweep {sweep:,}, after backing up {name}"
            step = (
                _build_greedy_step(run, position_text, after.values)
                if lookahead
                else _build_backed_up_step(run, position_text, after, "each state's latest q")
            )
            inputs = before.values if run.order == "in_place" else old.values
            yield replace(step, equation=backup(model, name, inputs.tolist(), run.optimises))
        first_state = 0


def _generate_round_steps(run: Run, first: int) -> Iterator[Step]:
    """Within a round, each step highlights the policy being evaluated."""
    mdp, start = run.model.mdp, first - first % run.depth
    for index, values in islice(enumerate(run.iterate_sweeps()), start, None):
        round_count, sweep = divmod(index, run.depth)
        step = _build_greedy_step(run, f"round {round_count:,}", values)
        if sweep == 0:
            evaluated_rows = mdp.to_row_mask(mdp.find_first_rows(step.highlighted_rows))
        else:
            position_text = (
                f"{_format_heading(run)}, round {round_count + 1:,}, sweep {sweep} of {run.depth}"
            )
            caption = f"{position_text}: values, and the policy being evaluated."
            step = replace(step, caption=caption, highlighted_rows=evaluated_rows)
        if index >= first:
            yield step


def _generate_policy_steps(run: Run) -> Iterator[Step]:
    for number, stage in enumerate(run.iterate_stages()):
        evaluation = f"evaluation: policy {number} and its exact values."
        yield _build_policy_step(run, evaluation, stage, stage.weights)
        yield _build_policy_step(
            run, f"improvement: {_describe_improvement(run, stage, number)}", stage, stage.improved
        )


def _describe_improvement(run: Run, stage: PolicyStage, number: int) -> str:
    states = run.model.get_state_names(stage.switched)
    if not states:
        return f"no action does better, so policy {number} is the last."
    state_text = (
        format_list(states) if len(states) <= MAX_CAPTION_STATES else f"{len(states):,} states"
    )
    if stage.enters_zero_reward_loop:
        return (
            f"no greedy action helps, but policy {number + 1} stays in a loop with no rewards in "
            f"{state_text}."
        )
    return f"policy {number + 1} is greedy for these values, and changes in {state_text}."


def _build_policy_step(run: Run, description: str, stage: PolicyStage, weights: Numbers) -> Step:
    sign, policy = run.model.sign, weights.astype(float)
    values, q = (
        sign * extended_values.to_floats() + 0.0 for extended_values in (stage.values, stage.q)
    )
    # No action is highlighted if the policy is stochastic in every state with a choice.
    has_choice = np.diff(run.model.mdp.first_row) > 1
    is_fully_mixed = not (policy[has_choice[run.model.mdp.row_states]] == 1).any()
    return Step(
        f"{run.title}, {description}", values, q, (policy > 0) & (not is_fully_mixed), policy
    )


def _build_greedy_step(run: Run, position_text: str, values: Floats) -> Step:
    model = run.model
    greedy = find_greedy_rows(model.maximization_mdp.in_floats, model.sign * values)
    description = "values" + " and their greedy policy" * model.has_choices
    caption = f"{_format_heading(run)}, {position_text}: {description}."
    q = compute_action_values(model.mdp.in_floats, values)
    return Step(caption, values, q, greedy, q_description="the lookahead q")


def _build_backed_up_step(
    run: Run, position_text: str, state: SweepState, q_description: str
) -> Step:
    """Policy evaluation chooses no action, so its steps still highlight the greedy policy."""
    if run.optimises:
        has_best_actions = run.model.has_choices and bool(state.best_rows.any())
        description = "values" + " and the actions that gave them" * has_best_actions
        caption = f"{_format_heading(run)}, {position_text}: {description}."
        step = Step(caption, state.values, state.q, state.best_rows)
    else:
        step = _build_greedy_step(run, position_text, state.values)
    return replace(step, q=state.q, q_indices=state.sweep_indices, q_description=q_description)


def _format_heading(run: Run) -> str:
    return run.title + " in place" * (run.order == "in_place")
