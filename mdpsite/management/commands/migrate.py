"""Django's migrate command, under a lock, so that servers can start at the same time."""

from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from mdpsite.server.migration_lock import lock_migrations


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with lock_migrations(connections[options["database"]]):
            super().handle(*args, **options)
