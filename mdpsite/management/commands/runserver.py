"""Django's runserver, extended to build the page and start the worker pool."""

from typing import Any

from django.core.management.commands import runserver

from mdpsite.frontend import build_page
from mdpsite.server.addresses import ListenAddress
from mdpsite.workers.pool import POOL


class Command(runserver.Command):
    addr: str

    def handle(self, *args: Any, **options: Any) -> None:
        build_page()
        super().handle(*args, **options)

    def on_bind(self, server_port: int) -> None:
        POOL.start_workers()
        ListenAddress(self.addr, server_port).save_to_environment()
        super().on_bind(server_port)
