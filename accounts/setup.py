"""The first run: a link that makes the first admin, and works only while there is no account."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.actor import Door
from accounts.models import Project, User
from accounts.names import clean_name
from accounts.organizations import create_organization
from accounts.projects import create_project
from accounts.users import create_user
from memory.common.refusals import LinkEnded


def needs_setup() -> bool:
    return not User.objects.exists()


def setup_path() -> str | None:
    return reverse("accounts:setup", args=[_token()]) if needs_setup() else None


def check_setup_token(token: str) -> None:
    if not (constant_time_compare(token, _token()) and needs_setup()):
        raise LinkEnded("This setup link is incomplete, or setup is already done.")


@transaction.atomic
def complete_setup(
    token: str, *, email: str, password: str, name: str, organization: str, project: str
) -> tuple[User, Project]:
    # Two requests must not both make a first admin. No account exists to lock yet, so lock a Django row.
    ContentType.objects.select_for_update().get(app_label="accounts", model="user")
    check_setup_token(token)
    user = create_user(email=email, password=password, name=name, email_confirmed=True)
    organization = clean_name(organization, "organization")
    actor = create_organization(user, name=organization, door=Door.WEB)
    return user, create_project(actor, name=clean_name(project, "project"))


def _token() -> str:
    """The token is derived from the secret key, so every worker knows it without storing it."""
    return salted_hmac("accounts.setup", "first admin", algorithm="sha256").hexdigest()[:32]
