from django.urls import path

from mdpsite.classroom import question_views, views
from mdpsite.classroom.pages import serve_join_page, serve_room_page
from mdpsite.server.caching import disable_caching, require_revalidation

ROOM_PATH = "api/rooms/<slug:id>"

urlpatterns = [
    path("join", disable_caching(serve_join_page), name="join"),
    path("r/<slug:name>", disable_caching(serve_room_page), name="room"),
    path("api/rooms/", disable_caching(views.RoomsView.as_view())),
    path(f"{ROOM_PATH}/", disable_caching(views.RoomView.as_view())),
    path(f"{ROOM_PATH}/model/", require_revalidation(views.ModelView.as_view())),
    path(f"{ROOM_PATH}/events/", disable_caching(views.EventsView.as_view())),
    path(f"{ROOM_PATH}/question/", disable_caching(question_views.QuestionView.as_view())),
    path(f"{ROOM_PATH}/question/close/", question_views.CloseQuestionView.as_view()),
    path(f"{ROOM_PATH}/question/reveal/", question_views.RevealView.as_view()),
    path(f"{ROOM_PATH}/answers/", question_views.AnswersView.as_view()),
]
