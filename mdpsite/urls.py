from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from mdpsite.health import HealthView
from mdpsite.server.api_schema import SchemaView
from mdpsite.server.page import serve_editor_page
from mdpsite.server.public_origin import SiteView

urlpatterns = [
    # Patterns are tried in order, and these get the most requests.
    path("api/", include("solver.api.urls")),
    path("", serve_editor_page),
    path("examples/<name>", serve_editor_page),
    path("", include("mdpsite.diagrams.urls")),
    path("", include("mdpsite.classroom.urls")),
    path("", include("mdpsite.assignments.urls")),
    path("", include("mdpsite.manual.urls")),
    path("api/health/", HealthView.as_view()),
    path("api/site/", SiteView.as_view()),
    path("api/schema/", SchemaView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(template_name="api_docs.html")),
]

handler400 = "mdpsite.server.errors.handle_bad_request"
handler404 = "mdpsite.server.errors.handle_not_found"
handler500 = "mdpsite.server.errors.handle_server_error"
