"""Making accounts. There is no open sign-up: an account comes from setup, a command or an invitation."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.names import clean_name
from memory.common.inputs import clean_line, storable
from memory.common.refusals import Duplicate, Invalid

EMAIL_CHARS = 254


def clean_email(value: str) -> str:
    email = clean_line(value.lower(), "email", limit=EMAIL_CHARS)
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid.about("email", "must be an address such as name@example.com.") from None
    return email


def set_password(user: User, password: str) -> None:
    """Validates the password and sets it on the user. The caller saves the user."""
    try:
        validate_password(storable(password, "password"), user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from None
    user.set_password(password)


def create_user(*, email: str, password: str | None, name: str = "", email_confirmed: bool = False) -> User:
    """Pass None as the password for a person who logs in through single sign-on."""
    name = clean_name(name, required=False)
    user = User(email=clean_email(email), name=name, email_confirmed=email_confirmed)
    if password is None:
        user.set_unusable_password()
    else:
        set_password(user, password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Duplicate("An account with this email already exists.", field="email") from None
    return user


def rename_user(user: User, *, name: str) -> None:
    user.name = clean_name(name, required=False)
    user.save(update_fields=["name"])
