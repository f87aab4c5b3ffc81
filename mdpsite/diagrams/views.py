"""The API of diagrams and lessons. The edit key is accepted only in the Authorization header."""

from functools import partial
from http import HTTPStatus

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import get_conditional_response, patch_vary_headers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mdpsite.diagrams import schema, store
from mdpsite.diagrams.compression import build_model_json, parse_content_request
from mdpsite.diagrams.kinds import Kind
from mdpsite.diagrams.models import Diagram, Revision
from mdpsite.server.rate_limits import STORAGE_LIMIT, charge_new_link
from mdpsite.server.request_parsing import get_bearer_key, get_new_key, parse_body
from solver.api.errors import ApiError


class KindView(APIView):
    """`operations.py` derives one documented subclass of each view for each `kind`."""

    kind: Kind

    def get_edit_key(self) -> str:
        return get_bearer_key(self.request, f"the {self.kind.name}'s edit key")

    def get_editable_diagram(self, diagram_id: str) -> Diagram:
        return store.get_editable_diagram(self.kind, diagram_id, self.get_edit_key())

    def build_content_response(self, packed: bytes, **fields: int | bool) -> HttpResponse:
        body = build_model_json(packed, self.kind.content_member, **fields)
        return HttpResponse(body, content_type="application/json")


class CollectionView(KindView):
    def post(self, request: Request) -> Response:
        parse = partial(parse_content_request, self.kind.share_request)
        content, fields = parse_body(parse, request)
        charge_new_link(request, content.size_bytes)
        revision, key = store.create_diagram(self.kind, content, frozen=fields.get("frozen", False))
        body: schema.ShareResponse = {
            "id": revision.diagram.id,
            "edit_key": key,
            "revision": revision.number,
            "url": request.build_absolute_uri(reverse(self.kind.name, args=[revision.diagram.id])),
        }
        return Response(body, HTTPStatus.CREATED)


class ContentView(KindView):
    def get(self, request: Request, id: str) -> HttpResponseBase:
        includes_private = self.kind.has_private_fields and "Authorization" in request.headers
        if includes_private:
            store.get_authorized_diagram(self.kind, id, self.get_edit_key())
        revision = store.get_current_revision(self.kind, id, with_content=False)
        response = get_conditional_response(request, _compute_etag(revision, includes_private))
        if response is None:
            revision = store.get_current_revision(self.kind, id, with_content=True)
            is_redacted = self.kind.has_private_fields and not includes_private
            response = self.build_content_response(
                bytes((revision.public_packed or b"") if is_redacted else revision.packed),
                revision=revision.number,
                frozen=revision.diagram.frozen,
            )
        response["ETag"] = _compute_etag(revision, includes_private)
        if self.kind.has_private_fields:
            patch_vary_headers(response, ["Authorization"])
        if includes_private:
            response["Cache-Control"] = "no-store"
        return response

    def put(self, request: Request, id: str) -> Response:
        key = self.get_edit_key()
        parse = partial(parse_content_request, self.kind.save_request)
        content, fields = parse_body(parse, request)
        STORAGE_LIMIT.check_usage(request)
        number, added_bytes = store.save_revision(
            self.kind, id, key, content, base_revision=fields["revision"]
        )
        STORAGE_LIMIT.record_usage(request, added_bytes)
        return Response({"revision": number})

    def delete(self, request: Request, id: str) -> Response:
        store.delete_diagram(self.kind, id, self.get_edit_key())
        return Response(status=HTTPStatus.NO_CONTENT)


class KeyView(KindView):
    def post(self, request: Request, id: str) -> Response:
        new_key = store.replace_key(self.kind, id, self.get_edit_key(), get_new_key(request))
        return Response({"edit_key": new_key})


class HistoryView(KindView):
    def get(self, request: Request, id: str) -> Response:
        entries = [
            {
                "revision": revision.number,
                "saved_at": revision.saved_at,
                "title": revision.title,
                self.kind.count_member: revision.states,
            }
            for revision in self.get_editable_diagram(id).revisions.defer(*store.CONTENT_COLUMNS)
        ]
        return Response(entries)


class RevisionView(KindView):
    def get(self, request: Request, id: str, number: int) -> HttpResponse:
        if revision := self.get_editable_diagram(id).revisions.filter(number=number).first():
            return self.build_content_response(bytes(revision.packed), revision=number)
        message = f"Revision {number} does not exist, or has been pruned from the history."
        raise ApiError(HTTPStatus.NOT_FOUND, "no-such-revision", message)


def _compute_etag(revision: Revision, includes_private: bool) -> str:
    """Include the timestamp, because revision numbers are reused after a backup is restored."""
    suffix = "-private" if includes_private else ""
    return f'"{revision.number}-{revision.saved_at.timestamp()}{suffix}"'
