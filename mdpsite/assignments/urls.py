from django.urls import path

from mdpsite.assignments import student_views, teacher_views
from mdpsite.assignments.pages import serve_assignment_page
from mdpsite.server.caching import disable_caching

API_VIEWS = {
    "": teacher_views.AssignmentsView,
    "<slug:id>/": teacher_views.AssignmentView,
    "<slug:id>/students/": student_views.EnrolmentView,
    "<slug:id>/work/": student_views.WorkView,
    "<slug:id>/submissions/": student_views.SubmissionsView,
    "<slug:id>/results/": teacher_views.ResultsView,
    "<slug:id>/grades.csv": teacher_views.GradesView,
    "<slug:id>/links/": teacher_views.PersonalLinksView,
    "<slug:id>/key/": teacher_views.TeacherKeyView,
    # A row number, so that no student id appears in a proxy's access log.
    "<slug:id>/students/<int:number>/": teacher_views.StudentView,
    "<slug:id>/students/<int:number>/submissions/": teacher_views.StudentSubmissionsView,
}

urlpatterns = [
    path("a/<slug:assignment_id>", serve_assignment_page, name="assignment"),
    path("a/<slug:assignment_id>/teacher", serve_assignment_page),
    *(
        path(f"api/assignments/{route}", disable_caching(view.as_view()))
        for route, view in API_VIEWS.items()
    ),
]
