"""The schemas shared by the simulation and learning endpoints."""

from typing import Annotated, NotRequired

from pydantic import Field, with_config

from solver.document.schema import STRICT
from solver.schema import ModelRequest


@with_config(STRICT)
class SamplingRequest(ModelRequest):
    seed: NotRequired[Annotated[int, Field(ge=0, description="The random seed. The default is 0.")]]
    start: NotRequired[
        Annotated[str, Field(description="The start state. By default it is sampled.")]
    ]
    anywhere: NotRequired[
        Annotated[bool, Field(description="Start in a uniformly random non-terminal state.")]
    ]
    cutoff: NotRequired[Annotated[int, Field(ge=1, description="The step limit of an episode.")]]


EpisodeCount = Annotated[
    int, Field(ge=1, description="The number of episodes. The default is 1,000.")
]
