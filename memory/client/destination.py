"""Chooses the server, key and project of a request: the given ones, or else those of a saved login."""

import functools
import os

from memory.client import saved_login
from memory.client.failures import Failure
from memory.client.rest import Client, clean_address, clean_key, segment

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def clean_project(given: str) -> str:
    named = given.strip()
    if named.startswith(("$", "%")):
        raise Failure("The project is an unexpanded variable: set that variable, or give --project.")
    if "/" in named:
        raise Failure(f"{named} is not a project's id: `carryover projects list` shows them.")
    return named


class Destination:
    """Each value is worked out on first use, so a command fails only over a value that it needs."""

    def __init__(self, project: str | None, url: str | None, key: str | None) -> None:
        self.given_project, self.given_url, self.given_key = project, url, key

    @classmethod
    def trusted(cls, project: str | None, url: str | None) -> "Destination":
        """Builds the destination of the hook or the bridge.

        Their arguments come from files that anyone may commit, so they must not send the key to a server that
        this user does not trust.
        """
        own_url, key = os.environ.get("CARRYOVER_URL"), os.environ.get("CARRYOVER_API_KEY")
        if url and own_url and clean_address(url) != clean_address(own_url):
            raise Failure(
                f"This checkout names {clean_address(url)}, but CARRYOVER_URL is {clean_address(own_url)}, "
                "so the key was not sent: correct one of them."
            )
        if url and key and not own_url and not saved_login.is_trusted(clean_address(url)):
            raise Failure(
                f"Only this checkout names {clean_address(url)}, so CARRYOVER_API_KEY was not sent. "
                "A person who trusts that server can run `carryover connect`, or set CARRYOVER_URL."
            )
        project = project or os.environ.get("CARRYOVER_PROJECT")
        return cls(project, url or own_url, key)

    @functools.cached_property
    def _saved(self) -> list[saved_login.Login]:
        return [] if self.given_url and self.given_key else saved_login.load()

    @property
    def names_server(self) -> bool:
        return bool(self.given_url or self._saved)

    @functools.cached_property
    def base_url(self) -> str:
        return clean_address(self.given_url or (self._saved[0].base_url if self._saved else DEFAULT_ADDRESS))

    @property
    def _saved_here(self) -> saved_login.Login | None:
        """This server's newest login for the project, or else the login most likely to reach the project."""
        here = [login for login in self._saved if clean_address(login.base_url) == self.base_url]
        if wanted := (self.given_project or "").strip().lower():
            # A key that is not limited to one project may also cover projects created after the login.
            wide = [login for login in here if not login.is_for_one_project]
            here = [login for login in here if wanted in login.projects] or wide or here
        return here[0] if here else None

    @functools.cached_property
    def client(self) -> Client:
        if self.given_key:
            return Client(self.base_url, clean_key(self.given_key))
        if self._saved_here:
            return self._client_of_login(clean_key(self._saved_here.api_key))
        cause = f"The saved key is not for {self.base_url}" if self._saved else "There is no API key"
        raise Failure(f"{cause}: run `carryover login`, or set CARRYOVER_API_KEY.")

    def _client_of_login(self, key: str) -> Client:
        """Limits the hook and the bridge to agent access, even if the saved login has write access."""
        return Client(self.base_url, key, most_access="agent")

    @property
    def named_project(self) -> str:
        """The given project or the login's default, or an empty string. This sends no request."""
        return clean_project(self.given_project or (self._saved_here.project if self._saved_here else ""))

    @functools.cached_property
    def project(self) -> str:
        """The named project, or else the only project that the key covers."""
        if self.named_project:
            return self.named_project
        names = [str(project["shortId"]) for project in self.client.get("/projects").data["projects"]]
        if not names:
            raise Failure("This key covers no project: make one in the dashboard.")
        if len(names) > 1:
            listed = ", ".join(names[:10]) + (", …" if len(names) > 10 else "")
            raise Failure(
                f"This key covers several projects ({listed}): give --project or set CARRYOVER_PROJECT."
            )
        return names[0]

    def place(self, *, org: bool = False) -> str:
        """Returns the prefix of the project's REST routes, or with `org` the organization's."""
        return "/organization" if org else f"/projects/{segment(self.project)}"
