from django.urls import path

from solver.api.file_views import ExportView, ImportView
from solver.api.views import ExampleListView, ExampleView, create_endpoint_view
from solver.endpoints import ENDPOINTS

urlpatterns = [
    *(
        path(f"{name}/", create_endpoint_view(name, endpoint).as_view())
        for name, endpoint in ENDPOINTS.items()
    ),
    path("import/", ImportView.as_view()),
    path("export/", ExportView.as_view()),
    path("examples/", ExampleListView.as_view()),
    path("examples/<str:name>/", ExampleView.as_view()),
]
