"""The handlers of POST /api/episode/, /api/returns/."""

from typing import cast

from solver.core.sampling.environment import DEFAULT_EPISODES
from solver.core.sampling.request import parse_sampling_request
from solver.core.sampling.transition_index import TransitionIndex
from solver.core.serialization import serialize_values
from solver.methods.simulation.charts import build_returns_charts
from solver.methods.simulation.episode import run_episode
from solver.methods.simulation.returns import sample_returns
from solver.methods.simulation.schema import (
    EpisodeRequest,
    EpisodeResponse,
    EpisodeStepResponse,
    ReturnsRequest,
    ReturnsResponse,
)


def handle_episode(request: EpisodeRequest) -> EpisodeResponse:
    model, sampling = parse_sampling_request(request)
    optimal, number = request.get("of") == "optimal", request.get("number", 1)
    episode = run_episode(model, optimal=optimal, number=number, **sampling)
    transition_index = TransitionIndex(model)
    return {
        "steps": [
            cast(EpisodeStepResponse, transition_index.serialize_step(step))
            for step in episode.steps
        ],
        "total": episode.total,
        "ended": episode.ended,
        "exact": serialize_values([episode.exact])[0],
        "tex": episode.tex,
        "summary": episode.summary,
        "notes": episode.notes,
    }


def handle_returns(request: ReturnsRequest) -> ReturnsResponse:
    model, sampling = parse_sampling_request(request)
    optimal = request.get("of") == "optimal"
    sample = sample_returns(
        model, request.get("episodes", DEFAULT_EPISODES), optimal=optimal, **sampling
    )
    return {
        "episodes": sample.episodes,
        "mean": sample.mean,
        "standard_error": sample.standard_error if sample.episodes > 1 else None,
        "exact": serialize_values([sample.exact])[0],
        "cut_off": sample.cut_off,
        "summary": sample.summary,
        "notes": sample.notes,
        "charts": build_returns_charts(sample.chart_data),
    }
