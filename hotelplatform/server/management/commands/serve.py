from typing import Any

from django.conf import settings
from django.core.management import CommandParser, call_command
from django.db import connection

from hotelplatform.common.commands import PlatformCommand
from hotelplatform.common.installation_lock import installation_lock
from hotelplatform.common.local_address import DEFAULT_PORT, record_port
from hotelplatform.common.stored_secrets import require_readable_secrets
from hotelplatform.server.supervisor import LOOPBACK, listen, serve
from mlcore.inference.gpu import visible_gpus, wanted_device


class Command(PlatformCommand):
    help = "Migrate, then run the web server, the workers and the schedule."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 takes any free port")
        parser.add_argument("--all-interfaces", action="store_true", help="not just loopback")
        parser.add_argument("--web-only", action="store_true", help="workers and beat run apart")

    def handle(self, port: int, all_interfaces: bool, web_only: bool, **options: Any) -> None:
        if wanted_device() == "cuda" and not web_only:
            visible_gpus()  # Or its workers would fail, and be restarted, for ever.
        host = "0.0.0.0" if all_interfaces else LOOPBACK
        with listen(host, port) as listener, installation_lock():
            call_command("migrate", verbosity=0)
            require_readable_secrets()
            record_port(settings.DATA_FOLDER, listener.getsockname()[1])
            hint = self.prepare()
            connection.close()

            def announce(address: str) -> None:
                self.stdout.write(f"Serving at {address}\n{hint}")
                self.stdout.flush()

            serve(listener, announce, web_only=web_only)

    def prepare(self) -> str:
        """Do what must come between migrating and serving; return how to log in."""
        return "For a login, run `create_org SLUG` and `add_member NAME --org SLUG --role owner`."
