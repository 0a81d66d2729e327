"""`carryover serve --dev`: a server that restarts on an edit, and shows full tracebacks."""

import os

from click import ClickException
from django.conf import settings
from django.utils import autoreload

from config import checks, startup

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve_with_reload(*, host: str, port: int, demo: bool) -> None:
    def serve() -> None:
        try:
            startup.prepare()
        except Exception:
            # The reloader has to outlive broken code, which it would import again to find the templates.
            if not settings.configured:
                settings.configure(USE_I18N=False)
            settings.TEMPLATES = []
            raise
        from config import server

        server.develop(host=host, port=port, demo=demo)

    if host not in _LOOPBACK or os.environ.get("CARRYOVER_URL"):
        raise ClickException(
            "--dev shows settings and stored text in its tracebacks, so it serves this machine only. "
            "Leave out --host, and unset CARRYOVER_URL."
        )
    checks.check_port(host, port)
    checks.check_environment()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    autoreload.run_with_reloader(serve)
