"""Derives the API views of one kind of content, with their OpenAPI operations."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema, extend_schema_view

from mdpsite.diagrams import schema, views
from mdpsite.diagrams.kinds import DIAGRAM, Kind
from mdpsite.server.request_parsing import KEY_ERROR_STATUSES, NEW_KEY_PARAMETER
from solver.api.openapi import describe_responses, register_schema

View = Callable[..., HttpResponseBase]

EDIT_KEY_AUTH: list[Any] = [{"editKey": []}]
OPTIONAL_EDIT_KEY_AUTH: list[Any] = [{}, *EDIT_KEY_AUTH]


def create_collection_view(kind: Kind) -> View:
    share = extend_schema(
        operation_id=f"share{kind.name.title()}",
        summary=f"Store a {kind.content_member}, solvable or not, and get its link and edit key.",
        request={"application/json": register_schema(kind.share_request)},
        responses=describe_responses(
            register_schema(schema.ShareResponse), 400, 413, 429, 503, status=201
        ),
    )
    return _derive_view(views.CollectionView, kind, post=share)


def create_content_view(kind: Kind) -> View:
    is_private = kind.has_private_fields
    read = extend_schema(
        operation_id=kind.name,
        summary=f"Get the current {kind.content_member}. If-None-Match is supported.",
        description="Notes are included only with the edit key." if is_private else "",
        auth=OPTIONAL_EDIT_KEY_AUTH if is_private else None,
        responses=describe_responses(
            register_schema(kind.response), *(KEY_ERROR_STATUSES if is_private else (404, 503))
        ),
    )
    save = extend_schema(
        operation_id=f"save{kind.name.title()}",
        summary=f"Save a {kind.content_member}, unless its revision is stale.",
        auth=EDIT_KEY_AUTH,
        request={"application/json": register_schema(kind.save_request)},
        responses=describe_responses(
            register_schema(schema.SaveResponse), 400, 409, 413, 429, *KEY_ERROR_STATUSES
        ),
    )
    delete = extend_schema(
        operation_id=f"delete{kind.name.title()}",
        summary=f"Delete a {kind.name} and its history.",
        auth=EDIT_KEY_AUTH,
        responses=describe_responses(None, *KEY_ERROR_STATUSES, status=204),
    )
    return _derive_view(views.ContentView, kind, get=read, put=save, delete=delete)


def create_key_view(kind: Kind) -> View:
    replace = extend_schema(
        operation_id=_qualify_operation_id("replaceKey", kind),
        summary="Get a new edit key. The old one stops working.",
        auth=EDIT_KEY_AUTH,
        request=None,
        parameters=[NEW_KEY_PARAMETER],
        responses=describe_responses(register_schema(schema.KeyResponse), 400, *KEY_ERROR_STATUSES),
    )
    return _derive_view(views.KeyView, kind, post=replace)


def create_history_view(kind: Kind) -> View:
    read = extend_schema(
        operation_id=_qualify_operation_id("revisions", kind),
        summary="List the revisions that are retained, newest first.",
        auth=EDIT_KEY_AUTH,
        responses=describe_responses(
            {"type": "array", "items": register_schema(kind.revision_entry)}, *KEY_ERROR_STATUSES
        ),
    )
    return _derive_view(views.HistoryView, kind, get=read)


def create_revision_view(kind: Kind) -> View:
    read = extend_schema(
        operation_id=_qualify_operation_id("revision", kind),
        summary=f"Get an earlier {kind.content_member}. To restore it, save it.",
        auth=EDIT_KEY_AUTH,
        responses=describe_responses(register_schema(kind.revision_response), *KEY_ERROR_STATUSES),
    )
    return _derive_view(views.RevisionView, kind, get=read)


def _qualify_operation_id(operation_id: str, kind: Kind) -> str:
    """The diagram's operations keep their released ids, which generated clients use."""
    return operation_id if kind is DIAGRAM else f"{operation_id}Of{kind.name.title()}"


def _derive_view(base: type[views.KindView], kind: Kind, **operations: Any) -> View:
    attributes = {"kind": kind, "__doc__": ""}
    view_class: Any = type(f"{kind.name.title()}{base.__name__}", (base,), attributes)
    view: View = extend_schema_view(**operations)(view_class).as_view()
    return view
