"""GET /api/health/: the status of the workers and the database, for monitors and load balancers."""

import logging
import shutil
from http import HTTPStatus
from pathlib import Path
from typing import Literal

from django import db
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from mdpsite import __version__
from mdpsite.diagrams.models import Diagram
from mdpsite.workers.pool import POOL
from solver.api.openapi import describe_responses, register_schema

logger = logging.getLogger(__name__)

DatabaseHealth = Literal["ok", "unavailable", "read-only", "disk-full"]

# Enough disk space for the largest save request.
MIN_FREE_BYTES = 64 * 2**20


class HealthResponse(TypedDict):
    """`solvers` is the number of ready workers, and `waiting` the number of queued requests."""

    healthy: bool
    database: DatabaseHealth
    solvers: int
    waiting: int
    version: str


class HealthView(APIView):
    @extend_schema(
        operation_id="health",
        summary="Check that the server can solve and store.",
        responses=describe_responses(register_schema(HealthResponse))
        | {
            503: OpenApiResponse(
                register_schema(HealthResponse), "No solver is ready, or the database is unusable."
            )
        },
    )
    def get(self, request: Request) -> Response:
        database_health, worker_count = _check_database(), POOL.scheduler.worker_count
        health: HealthResponse = {
            "healthy": database_health == "ok" and worker_count > 0,
            "database": database_health,
            "solvers": worker_count,
            "waiting": POOL.scheduler.queued_count,
            "version": __version__,
        }
        status = HTTPStatus.OK if health["healthy"] else HTTPStatus.SERVICE_UNAVAILABLE
        return Response(health, status, headers={"Cache-Control": "no-store"})


def _check_database() -> DatabaseHealth:
    try:
        Diagram.objects.exists()
    except db.Error as error:
        logger.error("The database failed: %s", error)
        return "unavailable"
    try:
        # This matches no row, but needs the same permissions and locks as a save.
        Diagram.objects.filter(pk="").update(id="")
    except db.Error as error:
        logger.error("The database cannot be written to: %s", error)
        return "read-only"
    if db.connection.vendor == "sqlite":
        data_directory = Path(db.connection.settings_dict["NAME"]).parent
        if shutil.disk_usage(data_directory).free < MIN_FREE_BYTES:
            return "disk-full"
    return "ok"
