from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from memory.common.refusals import Refusal

HTMX = {"HX-Request": "true"}


def member_id(actor):
    return actor.organization.memberships.get(user=actor.user).pk


def race(*actions):
    """Starts the actions together, and returns how many were not refused."""
    start = Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            action()
        except Refusal:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(actions)) as pool:
        return sum(pool.map(run, actions))
