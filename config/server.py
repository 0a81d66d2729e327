"""Runs the server: under gunicorn, or under Django's own server for `--dev`."""

import gc
import importlib
import logging
import resource
import threading
from contextlib import suppress
from typing import Any

import click
from django.conf import settings
from django.core.servers import basehttp
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from accounts.setup import setup_path
from config import housekeeping
from config.allocator import return_large_blocks
from config.demo import add_example_project
from config.logs import WithoutStoredText
from config.serving.cores import choose_core, keep_to_core
from config.serving.metrics import Metrics
from config.serving.pools import Pools
from config.serving.worker import REQUEST_LINE_BYTES, Worker
from config.wsgi import Application
from memory.common.limits import KIB
from memory.core.recall.warming import keep_warm, warm_up
from memory.core.search.meaning import backlog

_WARM_UP_SECONDS = 10
_OPEN_FILES = 65_536
_EVERYWHERE = ("0.0.0.0", "::")


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Pools | Metrics:
        return_large_blocks()
        application = Pools(Application())
        # Import these before forking, and hide them from the garbage collector, so that workers share memory.
        get_resolver().check()
        importlib.import_module("memory.mcp.server")
        gc.freeze()
        gc.enable()
        # Collect garbage less often, since reference counting frees nearly all that a request creates.
        gc.set_threshold(20_000)
        return Metrics(application, self.cfg) if settings.METRICS_TOKEN else application


def _start_background_work(host: str, port: int) -> None:
    threading.Thread(target=keep_warm, name="warming", daemon=True).start()
    backlog.start()
    housekeeping.start(_address(host, port))


def _allow_many_connections() -> None:
    """Raises the limit on open files, which is often 1,024, because each connection uses one."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _add_demo() -> None:
    # If there is no organization yet, this middleware adds the project once the setup link is used.
    settings.MIDDLEWARE.append("config.demo.after_setup")
    add_example_project()


def _bind(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _address(host: str, port: int) -> str:
    return settings.PUBLIC_URL or f"http://{_bind('localhost' if host in _EVERYWHERE else host, port)}"


def _greeting(host: str, port: int) -> str:
    address = _address(host, port)
    lines = [f"Carryover is serving at {address}"]
    if host in _EVERYWHERE and not settings.PUBLIC_URL:
        lines.append("Set CARRYOVER_URL to its public address, or it answers only as localhost.")
    if path := setup_path():
        lines.append(f"Open this one-time link to make the first admin: {address}{path}")
    return "\n".join(lines)


def develop(*, host: str, port: int, demo: bool) -> None:
    """Serves with Django's own server, because gunicorn cannot run in the reloader's thread."""
    settings.DEBUG = True
    # `config.logs` already logs each request.
    logging.getLogger("django.server").disabled = True
    if demo:
        _add_demo()
    get_resolver().check()
    _start_background_work(host, port)
    click.echo(_greeting(host, port))
    basehttp.run(host, port, Application(), ipv6=":" in host, threading=True)


def serve(*, host: str, port: int, workers: int, demo: bool) -> None:
    def start_worker(worker: Worker) -> None:
        keep_to_core(worker)
        _start_background_work(host, port)

    if demo:
        _add_demo()
    greeting = _greeting(host, port)
    logging.getLogger("gunicorn.error").addFilter(WithoutStoredText())
    _allow_many_connections()
    # The workers inherit these indexes. Each loads in the background what there was no time for.
    warm_up(_WARM_UP_SECONDS)
    connections.close_all()
    Server(
        bind=_bind(host, port),
        workers=workers,
        worker_class=Worker,
        # A thread is started only when a request needs one. The other connections may be idle.
        threads=1_000,
        worker_connections=2_000,
        # Longer than a load balancer's usual 60 s, so that it never sends into a closing connection.
        keepalive=75,
        graceful_timeout=55,
        http_parser="python",
        limit_request_line=REQUEST_LINE_BYTES,
        limit_request_field_size=64 * KIB,
        secure_scheme_headers={"X-FORWARDED-PROTO": "https"},
        forwarder_headers="",
        preload_app=True,
        control_socket_disable=True,
        loglevel="warning",
        pre_fork=choose_core,
        post_worker_init=start_worker,
        when_ready=lambda _: click.echo(greeting),
    ).run()
