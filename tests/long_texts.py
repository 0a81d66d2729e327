"""The context and both instructions files, each as long as it may be."""

from memory.common.limits import ALWAYS_LOADED_CHARS
from memory.core.files.knowledge import write_file


def full_texts(letter):
    """Three texts, in which no line is like another."""
    texts = ("".join(f"{name} {n:03} {letter * 70}\n" for n in range(120)) for name in ("Ctx", "Org", "Own"))
    return [text[: ALWAYS_LOADED_CHARS - 1] + "." for text in texts]


def fill_files(admin, scope, org_scope, letter):
    texts = context, organization_rules, rules = full_texts(letter)
    write_file(admin, scope, "business.md", content=context)
    write_file(admin, org_scope, "rules.md", content=organization_rules)
    write_file(admin, scope, "rules.md", content=rules)
    return texts
