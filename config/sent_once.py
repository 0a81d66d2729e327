"""Makes a form that is submitted twice act once: the second request gets the response to the first.

`static/js/forms.js` adds a random ticket to each submission. A request without one is handled as usual.
"""

import json
import time
from base64 import b64decode, b64encode, urlsafe_b64encode
from contextlib import suppress
from hashlib import file_digest
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from accounts.web.pages import View, refusal_reply
from memory.common.refusals import Duplicate
from memory.database.direct_sql import execute

TICKET = "form-ticket"
_UNDER_WAY = "under way"
_CLAIM_SECONDS = 120
_KEEP_SECONDS = 15 * 60
_WAIT_SECONDS = 10.0
_CLAIM = "carryover.submission"


class Submission:
    """Identifies a submission by its ticket, browser, URL and values, and stores its response."""

    def __init__(self, request: HttpRequest, ticket: str) -> None:
        cookies = [request.COOKIES.get(n) for n in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
        values = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
        files = [(name, file.name, _file_hash(file)) for name, sent in request.FILES.lists() for file in sent]
        identity = json.dumps([ticket, cookies, request.get_full_path(), values, files])
        digest = salted_hmac(__name__, identity, algorithm="sha512").digest()
        # A full cache drops keys in sort order. The leading 0 makes it drop these before any login lockout.
        self.key = f"0sent:{digest[:32].hex()}"
        # A response can hold a new key or session, so it is encrypted with a key derived from the request.
        self.cipher = Fernet(urlsafe_b64encode(digest[32:]))

    def keep(self, response: HttpResponse) -> None:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        reply = [response.status_code, dict(response.headers), cookies, b64encode(response.content).decode()]
        cache.set(self.key, self.cipher.encrypt(json.dumps(reply).encode()), _KEEP_SECONDS)

    def replay(self, kept: bytes) -> HttpResponse:
        status, headers, cookies, content = json.loads(self.cipher.decrypt(kept))
        response = HttpResponse(b64decode(content), status=status, headers=headers)
        for cookie in cookies:
            response.cookies.load(cookie)
        return response


def _file_hash(upload: Any) -> str:
    digest = file_digest(upload.file, "sha256").hexdigest()
    upload.seek(0)
    return digest


class ClaimTicket(MiddlewareMixin):
    """Replays the response to a repeated submission. It comes after the checks of size, CSRF and login."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        ticket = request.POST.get(TICKET) or request.headers.get(TICKET)
        if not ticket:
            return None
        submission = Submission(request, ticket)
        deadline = time.monotonic() + _WAIT_SECONDS
        while not cache.add(submission.key, _UNDER_WAY, _CLAIM_SECONDS):
            kept = cache.get(submission.key)
            if kept is None:
                # The first request has just been refused, or the cache cannot be written, so run the view.
                return None
            if kept != _UNDER_WAY:
                return submission.replay(kept)
            if time.monotonic() > deadline:
                text = "This was already sent, and the server is still working on it. Look again in a moment."
                return refusal_reply(request, Duplicate(text))
            time.sleep(0.1)
        request.META[_CLAIM] = submission
        return None


class KeepReply(MiddlewareMixin):
    """Stores the response. It comes before the session middleware, so that a login's cookie is stored too."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if submission := request.META.get(_CLAIM):
            # The view has already made its change, so send its response even if storing it fails.
            with suppress(DatabaseError):
                if response.status_code < 400 and isinstance(response, HttpResponse):
                    submission.keep(response)
                else:
                    cache.delete(submission.key)
        return response


def drop_old_replies() -> None:
    """Django's cache removes expired rows only when it is full. Its table has no model, so this is SQL."""
    execute("DELETE FROM cache WHERE expires < %s", timezone.now())
