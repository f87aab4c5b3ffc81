"""The handler of POST /api/export/. The web process imports it, so it must not load NumPy."""

import re
from http import HTTPStatus

from solver.diagnostics import ModelError
from solver.document.validation import parse_json, validate_schema
from solver.formats.import_endpoint import Reply, build_error_reply
from solver.formats.registry import get_writable_format
from solver.model.garbage_collection import pause_garbage_collection
from solver.reports.registry import REPORT_FORMATS
from solver.reports.schema import ExportRequest
from solver.response_size import check_response_size
from solver.schema import apply_parameter_overrides

MAX_FILENAME_STEM_LENGTH = 60


@pause_garbage_collection()
def export_file(body: bytes) -> Reply:
    try:
        return _build_export_reply(validate_schema(ExportRequest, parse_json(body)), len(body))
    except ModelError as error:
        return build_error_reply(error, len(body))


def _build_export_reply(request: ExportRequest, request_size: int) -> Reply:
    from solver.model.model import Model
    from solver.reports.writer import write_report

    model = Model.from_document(apply_parameter_overrides(request)["model"])
    # A file repeats names as the document does, and a generated one can far exceed the request.
    check_response_size(model.document, request_size)
    if report_format := REPORT_FORMATS.get(request["format"]):
        suffix, media_type = report_format
        data, notes = write_report(model, request)
    else:
        file_format = get_writable_format(request["format"])
        suffix, media_type = file_format.extensions[0], file_format.media_type
        data, notes = file_format.write_model(model)
    check_response_size(data, request_size)
    return Reply(HTTPStatus.OK, data, media_type, _slugify_title(model.title) + suffix, notes)


def _slugify_title(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:MAX_FILENAME_STEM_LENGTH] or "model"
