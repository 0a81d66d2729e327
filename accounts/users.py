"""Making accounts. There is no open sign-up: an account comes from setup, a command or an invitation."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction

from accounts.inputs import clean_line, storable
from accounts.models import NAME_CHARS, User
from accounts.refusals import Duplicate, Invalid

EMAIL_CHARS = 254


def clean_email(value: str) -> str:
    email = clean_line(value.lower(), "email", limit=EMAIL_CHARS)
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid("Email must be an address such as name@example.com.", field="email") from None
    return email


def create_user(*, email: str, password: str, name: str = "") -> User:
    user = User(email=clean_email(email), name=clean_line(name, "name", limit=NAME_CHARS, required=False))
    try:
        validate_password(storable(password, "password"), user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from None
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Duplicate("An account with this email already exists.", field="email") from None
    return user
