"""Refusing or redacting secrets in text that is about to be stored."""

from collections.abc import Mapping
from typing import Any

from accounts.actor import Actor
from accounts.models import Organization
from memory.common import limits
from memory.common.inputs import clean_line
from memory.common.refusals import Forbidden, Invalid, SecretFound
from memory.common.secrets import find_secrets, redact
from memory.models import AllowedSecret


def allowed_secrets(actor: Actor) -> set[str]:
    """Returns the fingerprints of the values that the organization has marked as not secret."""
    allowed = AllowedSecret.objects.filter(organization=actor.organization)
    return set(allowed.values_list("fingerprint", flat=True))


def refuse_secrets(actor: Actor, texts: Mapping[str, str], *, not_secret: bool = False) -> None:
    """Refuse texts that contain a secret.

    With `not_secret`, a person says that what was found is harmless, and it is allowed from then on. Call
    this inside the write's transaction, so that a failed write does not leave the value allowed.
    """
    found = [(field, secret) for field, text in texts.items() for secret in find_secrets(text)]
    allowed = allowed_secrets(actor) if found else set()
    found = [(field, secret) for field, secret in found if secret.fingerprint not in allowed]
    if not found:
        return
    if not not_secret:
        # Name every match, since "This is not a secret" allows them all. For a file, the line is enough.
        of = {name: f" of the {name}" for name in texts if name != "content" or "title" in texts}
        named = list(dict.fromkeys(f"{s.kind} on line {s.line}{of.get(field, '')}" for field, s in found))
        more = f", and {len(named) - 5} more" if len(named) > 5 else ""
        raise SecretFound(
            f"This seems to hold a secret: {', '.join(named[:5])}{more}. "
            "Remove it, or write a placeholder such as $TOKEN.",
            field=found[0][0],
        )
    if actor.user is None:
        raise Forbidden("Only a person, in the dashboard, can say that a value is not a secret.")
    AllowedSecret.objects.bulk_create(
        [
            AllowedSecret(organization=actor.organization, fingerprint=fingerprint, allowed_by=actor.user)
            for fingerprint in {secret.fingerprint for _, secret in found}
        ],
        ignore_conflicts=True,
    )


def refuse_secret_name(name: str, field: str, organization: Organization | None, **_: Any) -> None:
    for secret in find_secrets(name):
        if not AllowedSecret.objects.filter(organization=organization, fingerprint=secret.fingerprint):
            raise Invalid.about(field, f"seems to hold a secret ({secret.kind}). Choose another.")


def redact_secrets(actor: Actor, text: str, field: str) -> tuple[str, list[str]]:
    """Returns the text with each secret replaced, and a warning for each."""
    if not find_secrets(text):
        return text, []
    text, found = redact(text, allowed_secrets(actor))
    return text, [f"Redacted from the {field}: {secret.kind} on line {secret.line}." for secret in found]


def clean_run(actor: Actor, run: str) -> tuple[str, list[str]]:
    """Validates and redacts the label that an agent gives its run. Returns it with any warnings."""
    label = clean_line(run, "run", limit=limits.RUN_CHARS, required=False)
    label, warnings = redact_secrets(actor, label, "run")
    # The redaction marker can be longer than the secret that it replaces.
    return label[: limits.RUN_CHARS], warnings
