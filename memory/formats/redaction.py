"""Secrets found in an imported file, and what is said about them."""

from collections.abc import Container

from memory.common.secrets import REDACTED, Secret, redact

_LISTED_SECRETS = 100


class Redactor:
    """`allowed` are the fingerprints of values that a person said are not secrets."""

    def __init__(self, name: str, allowed: Container[str]) -> None:
        self.allowed = allowed
        self._name = name
        self._listed: list[str] = []
        self._unlisted = 0

    def clean(self, text: str, place: str) -> str:
        safe_text, secrets = redact(text, self.allowed)
        for secret in secrets:
            self.report(secret, place)
        return safe_text

    def report(self, secret: Secret, place: str) -> None:
        if len(self._listed) < _LISTED_SECRETS:
            self._listed.append(f"{place}: a secret ({secret.kind}) was replaced by {REDACTED}.")
        else:
            self._unlisted += 1

    @property
    def warnings(self) -> list[str]:
        further = f"{self._name}: further secrets replaced by {REDACTED}: {self._unlisted:,}."
        return [*self._listed, further] if self._unlisted else self._listed
