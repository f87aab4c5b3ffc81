"""The question API. Every endpoint except answer submission requires the presenter's key."""

from http import HTTPStatus

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mdpsite.classroom import questions, schema
from mdpsite.classroom.views import PRESENTER_KEY_AUTH, get_presenter_key
from mdpsite.server.rate_limits import ROW_OVERHEAD_BYTES, STORAGE_LIMIT
from mdpsite.server.request_parsing import KEY_ERROR_STATUSES, parse_small_body
from solver.api.openapi import describe_responses, register_schema

QUESTION_SCHEMA = register_schema(schema.Poll)


class QuestionView(APIView):
    @extend_schema(
        operation_id="ask",
        summary="Ask the room for a state's value or best action.",
        auth=PRESENTER_KEY_AUTH,
        request={"application/json": register_schema(schema.AskRequest)},
        responses=describe_responses(QUESTION_SCHEMA, 400, 413, *KEY_ERROR_STATUSES),
    )
    def post(self, request: Request, id: str) -> Response:
        key = get_presenter_key(request)
        return Response(
            questions.ask_question(id, key, parse_small_body(schema.AskRequest, request))
        )

    @extend_schema(
        operation_id="question",
        summary="Get the question with the histogram of its answers so far.",
        auth=PRESENTER_KEY_AUTH,
        responses=describe_responses(QUESTION_SCHEMA, *KEY_ERROR_STATUSES),
    )
    def get(self, request: Request, id: str) -> Response:
        return Response(questions.get_live_results(id, get_presenter_key(request)))

    @extend_schema(
        operation_id="putQuestionAway",
        summary="Delete the question and its answers.",
        auth=PRESENTER_KEY_AUTH,
        responses=describe_responses(None, *KEY_ERROR_STATUSES, status=204),
    )
    def delete(self, request: Request, id: str) -> Response:
        questions.delete_question(id, get_presenter_key(request))
        return Response(status=HTTPStatus.NO_CONTENT)


class CloseQuestionView(APIView):
    @extend_schema(
        operation_id="closeQuestion",
        summary="Close the question, and broadcast the histogram of its answers.",
        auth=PRESENTER_KEY_AUTH,
        request=None,
        responses=describe_responses(QUESTION_SCHEMA, *KEY_ERROR_STATUSES),
    )
    def post(self, request: Request, id: str) -> Response:
        return Response(questions.close_question(id, get_presenter_key(request)))


class RevealView(APIView):
    @extend_schema(
        operation_id="reveal",
        summary="Reveal the correct answer to the room.",
        auth=PRESENTER_KEY_AUTH,
        request={"application/json": register_schema(schema.RevealRequest)},
        responses=describe_responses(QUESTION_SCHEMA, 400, 413, *KEY_ERROR_STATUSES),
    )
    def post(self, request: Request, id: str) -> Response:
        key = get_presenter_key(request)
        return Response(
            questions.reveal_answers(
                id, key, parse_small_body(schema.RevealRequest, request)["truth"]
            )
        )


class AnswersView(APIView):
    @extend_schema(
        operation_id="answerQuestion",
        summary="Answer the open question. Each browser can answer once.",
        request={"application/json": register_schema(schema.VoteRequest)},
        responses=describe_responses(
            register_schema(schema.VoteResponse), 400, 404, 409, 413, 429, 503
        ),
    )
    def post(self, request: Request, id: str) -> Response:
        STORAGE_LIMIT.check_usage(request)
        answer = questions.record_vote(id, parse_small_body(schema.VoteRequest, request))
        STORAGE_LIMIT.record_usage(request, ROW_OVERHEAD_BYTES + len(answer))
        return Response({"answer": answer})
