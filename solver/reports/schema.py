"""The request schema of POST /api/export/."""

from typing import Annotated, NotRequired

from pydantic import Field, with_config

from solver.document.schema import STRICT
from solver.formats.registry import WRITABLE_FORMATS
from solver.methods.iteration.schema import TraceSettings
from solver.reports.registry import REPORT_FORMATS
from solver.schema import ModelRequest, PolicySelector


@with_config(STRICT)
class ExportRequest(ModelRequest):
    """`of` (optimal by default), `run` and `places` are for the formats that hold results.

    `run` defaults to value iteration until convergence. Without `places`, LaTeX has fractions where
    all are short, and otherwise four decimal places.
    """

    format: Annotated[str, Field(json_schema_extra={"enum": [*WRITABLE_FORMATS, *REPORT_FORMATS]})]
    of: NotRequired[PolicySelector]
    run: NotRequired[TraceSettings]
    places: NotRequired[Annotated[int, Field(ge=0, le=15, description="Decimals, in LaTeX.")]]
