"""Replaces an edit key that is lost or compromised."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.core.management.base import BaseCommand, CommandError, CommandParser

from mdpsite.diagrams.kinds import KINDS
from mdpsite.diagrams.models import Diagram
from mdpsite.server import keys
from solver.diagnostics import quote_text


class Command(BaseCommand):
    help = "Replace a diagram's or lesson's edit key, and print its new edit link."
    # The checks import every view, which would double the command's run time.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("link", help="any link to the diagram or lesson, or its id")

    def handle(self, *args: Any, link: str, **options: Any) -> None:
        url = urlsplit(link)
        diagram_id = re.split("/[dl]/", url.path)[-1].split("/")[0]
        diagram = Diagram.objects.filter(id=diagram_id).first()
        if diagram is None:
            raise CommandError(f"This database has no diagram {quote_text(diagram_id)}.")
        key = keys.issue_key(diagram)
        page_path = f"/{KINDS[diagram.kind].page_prefix}/{diagram.id}"
        edit_link = url._replace(path=page_path, query="", fragment=f"key={key}")
        self.stdout.write(edit_link.geturl())
