"""Checks that a Gymnasium environment behaves as its transition table `P` says."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from solver.diagnostics import ModelError, make_diagnostic

# Gymnasium's wrappers that leave states, actions, rewards and termination unchanged.
TRANSPARENT_WRAPPERS = {
    *("Wrapper", "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Autoreset"),
    *("RecordEpisodeStatistics", "RecordVideo", "RenderCollection", "HumanRendering"),
}
# The `step` of an exported model samples from its table. Importing it would import Gymnasium.
EXPORT_MODULE = "solver.model.gymnasium_env"
ROLLOUT_STEPS = 5000
MAX_EPISODE_STEPS = 200
REWARD_TOLERANCE = 1e-6

# A state, an action, and the next state, reward and `terminated` that `step` returned.
Step = tuple[Any, Any, Any, float, bool]


def check_table_describes(env: Any, table: Mapping[Any, Any]) -> None:
    """Raise ModelError, with the cause, if `env` can behave differently from `table`."""
    base_env = getattr(env, "unwrapped", env)
    if cause := _find_wrapper_cause(env, base_env) or _find_step_cause(base_env, table):
        message = f"The table P does not describe this environment: {cause}"
        raise ModelError([make_diagnostic("table-mismatch", message)])


def _find_wrapper_cause(env: Any, base_env: Any) -> str | None:
    while env is not base_env:
        for method in ("step", "reset"):
            owner = _find_defining_class(env, method)
            if not (_is_gymnasium_class(owner) and owner.__name__ in TRANSPARENT_WRAPPERS):
                return (
                    f"the wrapper {type(env).__name__} overrides {method}(), so it can change "
                    "states, actions or rewards. Apply the change to P, or pass env.unwrapped to "
                    "solve the environment without its wrappers."
                )
        env = getattr(env, "env", base_env)
    return None


def _find_step_cause(env: Any, table: Mapping[Any, Any]) -> str | None:
    if getattr(env, "fickle_passenger", False) and getattr(env, "fickle_probability", 1):
        return (
            "with fickle_passenger=True, step() can change the destination, which P omits. "
            "Make the environment with fickle_passenger=False."
        )
    step_class = _find_defining_class(env, "step")
    if _is_gymnasium_class(step_class) or step_class.__module__ == EXPORT_MODULE:
        return None
    # An object that only holds a table cannot be copied or stepped, and has nothing to compare.
    with suppress(AttributeError, LookupError, NotImplementedError, TypeError, ValueError):
        for state, action, target, reward, terminated in _sample_steps(deepcopy(env), table):
            if not any(
                p > 0
                and (listed_target, bool(listed_terminated)) == (target, terminated)
                and math.isclose(listed_reward, reward, rel_tol=REWARD_TOLERANCE)
                for p, listed_target, listed_reward, listed_terminated in table[state][action]
            ):
                return (
                    f"in state {state}, step({action}) gave state {target}, reward {reward:g} and "
                    f"terminated={terminated}, which P[{state}][{action}] does not list."
                )
    return None


def _sample_steps(env: Any, table: Mapping[Any, Any]) -> Iterator[Step]:
    """Step `env` at random. Then, if its state is `env.s`, take every action of every state."""
    rng = Random(0)  # noqa: S311
    env.render_mode = None
    state, episode_length = env.reset(seed=0)[0], 0
    visited_states = {state}
    for _ in range(ROLLOUT_STEPS):
        action = rng.choice(list(table[state]))
        target, reward, terminated, truncated, _ = env.step(action)
        yield state, action, target, float(reward), bool(terminated)
        state, episode_length = target, episode_length + 1
        if terminated or truncated or episode_length == MAX_EPISODE_STEPS:
            state, episode_length = env.reset()[0], 0
        visited_states.add(state)
    if getattr(env, "s", None) != state:
        return
    # `step` is undefined in a state that is only entered on termination.
    for state in visited_states | _find_continuing_states(table):
        for action in table[state]:
            env.reset()
            env.s = state
            target, reward, terminated, *_ = env.step(action)
            yield state, action, target, float(reward), bool(terminated)


def _find_continuing_states(table: Mapping[Any, Any]) -> set[Any]:
    return {
        target
        for actions in table.values()
        for outcomes in actions.values()
        for _, target, _, terminated in outcomes
        if not terminated
    }


def _find_defining_class(instance: Any, method: str) -> type:
    """Return the class that defines `method`, or `object` if it is absent or set on `instance`."""
    if method in getattr(instance, "__dict__", ()):
        return object
    return next((cls for cls in type(instance).__mro__ if method in vars(cls)), object)


def _is_gymnasium_class(cls: type) -> bool:
    return cls.__module__.partition(".")[0] in ("gymnasium", "gym")
