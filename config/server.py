"""Serving under gunicorn."""

import gc
import logging
from typing import Any

import click
from django.conf import settings
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from accounts.setup import setup_path
from config import housekeeping
from config.demo import add_example_project
from config.logs import WithoutStoredText
from config.wsgi import Application
from memory.core.search import backlog

THREADS_A_WORKER = 8


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Application:
        application = Application()
        # Load every view before forking, and keep the collector off those pages, so workers share them.
        get_resolver().check()
        gc.freeze()
        return application


def _start_background_work(_worker: object) -> None:
    backlog.start()
    housekeeping.start()


def serve(*, host: str, port: int, workers: int, demo: bool) -> None:
    if demo:
        # With no organization yet, the project has to wait for the set-up link to be used.
        settings.MIDDLEWARE.append("config.demo.after_setup")
        add_example_project()
    everywhere = host in ("0.0.0.0", "::")
    bind = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    address = settings.PUBLIC_URL or f"http://{f'localhost:{port}' if everywhere else bind}"
    lines = [f"Carryover is serving at {address}"]
    if everywhere and not settings.PUBLIC_URL:
        lines.append("Set CARRYOVER_URL to its public address, or it answers only as localhost.")
    if path := setup_path():
        lines.append(f"Open this one-time link to make the first admin: {address}{path}")
    logging.getLogger("gunicorn.error").addFilter(WithoutStoredText())
    connections.close_all()
    Server(
        bind=bind,
        workers=workers,
        worker_class="gthread",
        threads=THREADS_A_WORKER,
        preload_app=True,
        control_socket_disable=True,
        # The most that gunicorn allows: a search or a task travels in the URL.
        limit_request_line=8190,
        loglevel="warning",
        post_worker_init=_start_background_work,
        when_ready=lambda _: click.echo("\n".join(lines)),
    ).run()
