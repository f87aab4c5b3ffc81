"""Backs up SQLite with VACUUM INTO. A file copy of a live database can be stale or corrupt."""

from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from mdpsite.diagrams.models import Diagram


class Command(BaseCommand):
    help = "Write a complete, consistent copy of the SQLite database. The server may be running."
    # The checks import every view, which would double the command's run time.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the copy, which must not exist yet")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This is for SQLite. Back PostgreSQL up with pg_dump.")
        if file.exists():
            raise CommandError(f"{file} exists already. Choose another name.")
        database = connection.settings_dict["NAME"]
        try:
            # Query first, so that a wrong data directory fails instead of giving an empty backup.
            diagram_count = Diagram.objects.count()
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(file)])
        except DatabaseError as error:
            file.unlink(missing_ok=True)
            raise CommandError(f"Cannot copy {database} to {file}: {error}.") from None
        self.stdout.write(f"Copied {database} to {file}. Diagrams: {diagram_count:,}.")
