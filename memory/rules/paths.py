"""The names of knowledge files."""

CONTEXT = "business.md"
RULES = "rules.md"


def always_loaded(*, organization: bool) -> tuple[str, ...]:
    return (RULES,) if organization else (CONTEXT, RULES)
