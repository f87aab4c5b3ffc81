"""Scores, and the class's results for the teacher."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mdpsite.assignments.compression import decompress_json
from mdpsite.assignments.models import Assignment, Student, Submission
from mdpsite.assignments.schema import QuestionStatistics, StudentResult
from mdpsite.assignments.students import load_corrections

SCORE_DECIMAL_PLACES = 2


def compute_scores(student: Student, credits_by_topic: Mapping[str, float]) -> dict[str, float]:
    """Return the points earned for each topic: the teacher's correction, or credit × points."""
    corrections = load_corrections(student)
    return {
        topic: corrections.get(topic, _round_score(credits_by_topic.get(topic, 0), points))
        for question in student.assignment.questions
        for topic, points in [(question["topic"], question["points"])]
    }


def sum_scores(scores: Sequence[float]) -> float:
    """Add `scores`, without the binary rounding error that would show in a grade."""
    return round(sum(scores), 10)


class ClassResults:
    """The latest submission of each student of `assignment`, or only of `students`."""

    def __init__(self, assignment: Assignment, students: Sequence[Student] = ()) -> None:
        self._assignment = assignment
        self._students = students or [*assignment.students.order_by("normalized_id")]
        self._latest_submissions: dict[int, Submission] = {}
        self._attempt_counts: Counter[int] = Counter()
        submissions = Submission.objects.filter(student__in=self._students)
        for submission in submissions.defer("work", "marking").order_by("submitted_at", "pk"):
            self._latest_submissions[submission.student_id] = submission
            self._attempt_counts[submission.student_id] += submission.uses_attempt
        self._summaries = {
            student_number: decompress_json(submission.summary)
            for student_number, submission in self._latest_submissions.items()
            if submission.summary
        }

    @property
    def marked_count(self) -> int:
        return len(self._summaries)

    @property
    def unmarked_count(self) -> int:
        return len(self._latest_submissions) - self.marked_count

    def list_results(self) -> list[StudentResult]:
        variants = self._assignment.variants.values_list("pk", "parameters")
        parameters = {pk: decompress_json(compressed) for pk, compressed in variants}
        return [
            self._build_result(student, parameters.get(student.variant_id, {}))
            for student in self._students
        ]

    def compute_statistics(self) -> list[QuestionStatistics]:
        """A student counts once for each mistake in a question, however many cells it explains."""
        credits_by_topic: dict[str, list[float]] = defaultdict(list)
        mistake_counts: dict[str, Counter[str]] = defaultdict(Counter)
        for student in self._students:
            if summary := self._summaries.get(student.pk):
                corrections = load_corrections(student)
                for question in self._assignment.questions:
                    topic, points = question["topic"], question["points"]
                    credits_by_topic[topic].append(
                        corrections[topic] / points
                        if points and topic in corrections
                        else summary["credits"].get(topic, 0)
                    )
                for topic, name in summary["mistakes"]:
                    mistake_counts[topic][name] += 1
        return [
            {
                **question,
                "right_count": earned.count(1),
                "mean_credit": sum(earned) / max(1, len(earned)),
                "mistakes": [
                    {"name": name, "student_count": count}
                    for name, count in mistake_counts[question["topic"]].most_common()
                ],
            }
            for question in self._assignment.questions
            for earned in [credits_by_topic[question["topic"]]]
        ]

    def _build_result(self, student: Student, parameters: dict[str, str]) -> StudentResult:
        submission = self._latest_submissions.get(student.pk)
        summary, corrections = self._summaries.get(student.pk), load_corrections(student)
        # A teacher can give points to a student who has submitted nothing.
        has_score = summary or (corrections and not submission)
        scores = compute_scores(student, summary["credits"] if summary else {}) if has_score else {}
        return {
            "number": student.pk,
            "student_id": student.student_id,
            "name": student.name,
            "parameters": parameters,
            "has_started": student.started_at is not None,
            "extension": student.extension,
            "attempts_used": self._attempt_counts[student.pk],
            "submitted_at": submission.submitted_at if submission else None,
            "receipt": submission.receipt if submission else None,
            "score": sum_scores(list(scores.values())) if scores else None,
            "scores": scores,
            "corrections": corrections,
        }


def _round_score(credit: float, points: float) -> float:
    return points if credit == 1 else min(points, round(credit * points, SCORE_DECIMAL_PLACES))
