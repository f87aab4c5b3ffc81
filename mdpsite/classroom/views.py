"""The room API. The presenter's key is accepted only in the Authorization header."""

from functools import partial
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mdpsite.classroom import schema, store, streams
from mdpsite.classroom.broadcaster import BROADCASTER
from mdpsite.classroom.room_update import MAX_VIEW_BYTES, parse_room_update
from mdpsite.diagrams.compression import build_model_json
from mdpsite.server.public_origin import resolve_public_origin
from mdpsite.server.rate_limits import STORAGE_LIMIT, charge_new_link
from mdpsite.server.request_parsing import KEY_ERROR_STATUSES, get_bearer_key, parse_body
from solver.api.errors import ApiError
from solver.api.openapi import describe_errors, describe_responses, register_schema

PRESENTER_KEY_AUTH: list[Any] = [{"presenterKey": []}]
# Per web process, which must reserve file descriptors for other requests.
MAX_SUBSCRIBERS = 5_000


def get_presenter_key(request: Request) -> str:
    return get_bearer_key(request, "the presenter's key")


class RoomsView(APIView):
    @extend_schema(
        operation_id="openRoom",
        summary="Open a room on a model, and get its link, its code and the presenter's key.",
        request={"application/json": register_schema(schema.OpenRoomRequest)},
        responses=describe_responses(
            register_schema(schema.OpenRoomResponse), 400, 413, 429, 503, status=201
        ),
    )
    def post(self, request: Request) -> Response:
        update = parse_body(partial(parse_room_update, schema.OpenRoomRequest), request)
        # Charge the maximum view size up front, so that view changes are never rate-limited.
        charge_new_link(request, update.model_bytes + MAX_VIEW_BYTES)
        room, key = store.create_room(update)
        origin = resolve_public_origin(request)["origin"]
        body: schema.OpenRoomResponse = {
            "id": room.id,
            "presenter_key": key,
            "code": room.code,
            "url": origin + reverse("room", args=[room.id]),
            "join_url": origin + reverse("join"),
        }
        return Response(body, HTTPStatus.CREATED)


class RoomView(APIView):
    @extend_schema(
        operation_id="room",
        summary="Get the room's current state.",
        responses=describe_responses(register_schema(schema.RoomState), 404, 503),
    )
    def get(self, request: Request, id: str) -> Response:
        return Response(store.build_room_state(store.get_room(id)))

    @extend_schema(
        operation_id="showInRoom",
        summary="Show a view to the room, with the model if that has changed.",
        auth=PRESENTER_KEY_AUTH,
        request={"application/json": register_schema(schema.ShowRequest)},
        responses=describe_responses(
            register_schema(schema.RoomState), 400, 413, 429, *KEY_ERROR_STATUSES
        ),
    )
    def put(self, request: Request, id: str) -> Response:
        key = get_presenter_key(request)
        update = parse_body(partial(parse_room_update, schema.ShowRequest), request)
        if update.model:
            STORAGE_LIMIT.check_usage(request)
        room = store.update_room(id, key, update)
        STORAGE_LIMIT.record_usage(request, update.model_bytes)
        return Response(store.build_room_state(room))

    @extend_schema(
        operation_id="closeRoom",
        summary="Close the room, and delete its model and its answers.",
        auth=PRESENTER_KEY_AUTH,
        responses=describe_responses(None, *KEY_ERROR_STATUSES, status=204),
    )
    def delete(self, request: Request, id: str) -> Response:
        store.close_room(id, get_presenter_key(request))
        return Response(status=HTTPStatus.NO_CONTENT)


class ModelView(APIView):
    @extend_schema(
        operation_id="roomModel",
        summary="Get the room's model. If-None-Match is supported.",
        responses=describe_responses(register_schema(schema.RoomModelResponse), 404, 503),
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        room = store.get_room(id, store.query_open_rooms().select_related("broadcast_model"))
        etag = f'"{room.model_revision}"'
        response = get_conditional_response(request, etag) or HttpResponse(
            build_model_json(
                bytes(room.broadcast_model.packed), model_revision=room.model_revision
            ),
            content_type="application/json",
        )
        response["ETag"] = etag
        return response


class EventsView(APIView):
    http_method_names = ("get", "options")

    @extend_schema(
        operation_id="roomEvents",
        summary="Subscribe to the room. Each Server-Sent Event has its whole state.",
        parameters=[
            OpenApiParameter("presenter", bool, description="Exclude this stream from `present`.")
        ],
        responses={
            (200, "text/event-stream"): register_schema(schema.RoomState),
            **describe_errors(404, 503),
        },
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        store.get_room(id)
        if len(BROADCASTER) >= MAX_SUBSCRIBERS:
            message = f"The server has reached its limit of {MAX_SUBSCRIBERS:,} followers."
            raise ApiError(HTTPStatus.SERVICE_UNAVAILABLE, "busy", message)
        is_counted = request.query_params.get("presenter") != "true"
        return streams.build_stream_response(request._request, id, is_counted=is_counted)  # noqa: SLF001
