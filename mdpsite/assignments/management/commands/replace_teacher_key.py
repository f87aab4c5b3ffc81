"""Replaces a teacher key that is lost or compromised."""

from typing import Any
from urllib.parse import urlsplit

from django.core.management.base import BaseCommand, CommandError, CommandParser

from mdpsite.assignments import store
from mdpsite.server import keys
from solver.api.errors import ApiError


class Command(BaseCommand):
    help = "Give an assignment a new teacher key, and print its link. The old key stops working."
    # The checks import every view, which would double the command's run time.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("link", help="any link to the assignment, or its id")

    def handle(self, *args: Any, link: str, **options: Any) -> None:
        url = urlsplit(link)
        try:
            assignment = store.get_assignment(url.path.split("/a/")[-1].split("/")[0])
        except ApiError as error:
            raise CommandError(str(error)) from None
        fragment = f"key={keys.issue_key(assignment)}"
        path = f"/a/{assignment.id}/teacher"
        self.stdout.write(url._replace(path=path, query="", fragment=fragment).geturl())
