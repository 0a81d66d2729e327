"""A throw-away PostgreSQL. `python -m tests.postgres COMMAND` runs a command with its DATABASE_URL."""

import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def find_programs():
    """The folder with initdb, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return found and Path(found).parent


class Postgres:
    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="carryover-postgres-")
        self.port = free_port()
        if os.geteuid() == 0:
            shutil.chown(self.folder, "postgres")
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1 -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def new_database(self, template="template1"):
        server, name = f"postgres://postgres@127.0.0.1:{self.port}", f"db_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        as_user = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
        command = [*as_user, find_programs() / program, "-D", self.folder, *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd="/")


if __name__ == "__main__":
    if not find_programs():
        sys.exit("PostgreSQL is not installed.")
    with Postgres() as postgres:
        code = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.new_database()})
    sys.exit(code)
