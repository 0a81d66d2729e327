"""Random tokens that are shown once and stored as a hash."""

import hashlib

from django.utils.crypto import get_random_string


def new_token() -> str:
    """43 letters and digits hold 256 bits."""
    return get_random_string(43)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
