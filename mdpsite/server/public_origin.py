"""GET /api/site/: the externally reachable origin, for shared links."""

from django.http.request import split_domain_port
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from mdpsite.server.addresses import ListenAddress, is_local_host
from solver.api.openapi import describe_responses, register_schema

PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Proto")


class SiteResponse(TypedDict):
    """`origin` is the prefix for shared links; `other_origins` are on the host's other networks.

    `reachable` is false if the server listens on loopback only, or the host has no network.
    """

    origin: str
    other_origins: list[str]
    loopback_only: bool
    reachable: bool


def resolve_public_origin(request: Request) -> SiteResponse:
    """Prefer the request's origin. If its host is local, use the network interfaces' addresses."""
    request_origin = f"{request.scheme}://{request.get_host()}"
    is_proxied = any(header in request.headers for header in PROXY_HEADERS)
    listen_address = None if is_proxied else ListenAddress.from_environment()
    loopback_only = bool(listen_address and listen_address.is_loopback_only)
    if is_local_host(split_domain_port(request.get_host())[0]):
        origins = listen_address.list_external_origins() if listen_address else []
    else:
        origins = [] if loopback_only else [request_origin]
    return {
        "origin": origins[0] if origins else request_origin,
        "other_origins": origins[1:],
        "loopback_only": loopback_only,
        "reachable": bool(origins),
    }


class SiteView(APIView):
    @extend_schema(
        operation_id="site",
        summary="Find the address under which others can reach the app.",
        responses=describe_responses(register_schema(SiteResponse)),
    )
    def get(self, request: Request) -> Response:
        return Response(resolve_public_origin(request), headers={"Cache-Control": "no-store"})
