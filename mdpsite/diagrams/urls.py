from functools import partial

from django.urls import URLPattern, path

from mdpsite.diagrams import operations
from mdpsite.diagrams.example_lessons import ExampleLessonsView, ExampleLessonView
from mdpsite.diagrams.kinds import DIAGRAM, LESSON, Kind
from mdpsite.diagrams.pages import serve_link_page
from mdpsite.server.caching import disable_caching, require_revalidation
from mdpsite.server.headers import FRAMEABLE_URL_NAME
from mdpsite.server.page import serve_editor_page


def build_patterns(kind: Kind) -> list[URLPattern]:
    """Return the routes of the link's page and of the API, for `kind`."""
    collection = f"api/{kind.name}s/"
    item = f"{collection}<slug:id>/"
    return [
        path(
            f"{kind.page_prefix}/<slug:diagram_id>",
            partial(serve_link_page, kind=kind),
            name=kind.name,
        ),
        path(collection, disable_caching(operations.create_collection_view(kind))),
        path(item, require_revalidation(operations.create_content_view(kind))),
        path(f"{item}key/", disable_caching(operations.create_key_view(kind))),
        path(f"{item}revisions/", disable_caching(operations.create_history_view(kind))),
        path(
            f"{item}revisions/<int:number>/", disable_caching(operations.create_revision_view(kind))
        ),
    ]


urlpatterns = [
    *build_patterns(DIAGRAM),
    path(
        "d/<slug:diagram_id>/embed", partial(serve_link_page, kind=DIAGRAM), name=FRAMEABLE_URL_NAME
    ),
    path("d/<slug:diagram_id>/exercise", partial(serve_link_page, kind=DIAGRAM)),
    *build_patterns(LESSON),
    path("lessons/<slug:name>", serve_editor_page),
    path("presenter", serve_editor_page),
    path("api/example-lessons/", ExampleLessonsView.as_view()),
    path("api/example-lessons/<slug:name>/", ExampleLessonView.as_view()),
]
