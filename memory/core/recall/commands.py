"""Finds the team's rules for a kind of command, such as committing or testing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memory.common.command_kinds import PUBLISHING, kind_of
from memory.common.globs import covering
from memory.common.limits import BYTES_PER_TOKEN
from memory.common.text import byte_size
from memory.core.recall.pieces import candidates_in
from memory.core.recall.plan import Candidate, Sent, bullet_for
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry

# The tokens for the rules of one command. A pull request's rules, with its template, are usually longer.
BUDGET, PULL_REQUEST_BUDGET = 400, 900
_LEAST_WORTH = 1.5
# The words by which a rule is known to be about each kind of command. They are matched in lower case.
_SUBJECTS = {
    "commit": r"(?<!pre-)(?<![\w.])commit(s|ting)?\b(?!\()|pre-commit hooks",
    "push": r"\b(git|force|never|not|before( you)?)[ -]push(ing)?\b|\bpush(es|ing)? (directly|to|only)\b",
    "pr": r"\b(pull[ _]requests?|merge requests?|prs?)\b",
    "branch": r"\b(new|feature|git|main|creat\w+|switch\w*|nam\w+)( a| your)? branch|\bbranch(es|ing| nam)",
    "test": r"\b(test(s|ing)?|pytest)\b",
    "install": r"\b(install\w*|dependenc(y|ies)|deps|packages|libraries)\b",
    "migrate": r"\bmigrat\w+",
    "format": r"\b(format(ting|ter)?|lint\w*|type.?check\w*)\b",
    "generate": r"\b(re)?generat\w+|\bcodegen\b",
}
# Committing is also what a database does, and a rule about that must not stop `git commit`.
_OTHER_SENSE = re.compile(r"transaction|rollback|roll back|offset|notification")
_ORDER = re.compile(r"\b(must|never|always|do not|don't|should|prefer|requires?|only|before|use|run)\b")


class _Rule(NamedTuple):
    memory: Entry
    found: Candidate
    # The piece in lower case, and how clearly it is a rule for the kind of command.
    text: str
    worth: float


def rules_for(
    snapshot: Snapshot, name: str, is_wanted: Callable[[Entry], bool], touched: Sequence[str] = ()
) -> list[Candidate]:
    """The best pieces for the command with this name, whether or not the run has had them.

    So asking again brings no leftovers. `touched` has the paths of the files that the run has opened.
    """
    if not (kind := kind_of(name)):
        return []

    @cache
    def is_elsewhere(paths: Sequence[str]) -> bool:
        return bool(paths) and not any(covering(paths, path) for path in touched)

    ranked = []
    for memory, found, text, worth in snapshot.derive(
        ("rules for", name), lambda: _rules(snapshot, name, kind)
    ):
        worth -= 1.5 * is_elsewhere(memory.paths)
        if worth >= _LEAST_WORTH and is_wanted(memory):
            ranked.append((worth - len(text) / 1_000, found))
    ranked.sort(key=lambda pair: -pair[0])
    return list(_within(PULL_REQUEST_BUDGET if kind == "pr" else BUDGET, (found for _, found in ranked)))


def _rules(snapshot: Snapshot, name: str, kind: str) -> list[_Rule]:
    """The pieces that some run might be sent for this command. One that names the command is worth more."""
    program, *subcommand = name.split()
    # A rule may name the program, as in `pytest`, or the task, as in `make build-docs`.
    named = [program, *subcommand] if subcommand else [program.partition("-")[0]]
    names = re.compile(r"\b" + " (run )?".join(map(re.escape, named)))
    rules = (
        rule._replace(worth=rule.worth + 2) if names.search(rule.text) else rule
        for memory in snapshot.memories
        for rule in _rules_in(memory, kind)
    )
    return [rule for rule in rules if rule.worth >= _LEAST_WORTH]


# Each write makes a new snapshot, in which nearly every memory is as it was.
@lru_cache(maxsize=100_000)
def _rules_in(memory: Entry, kind: str) -> Sequence[_Rule]:
    """The pieces that are about a kind of command, or that stand under a heading which is."""
    is_about, is_publishing = re.compile(_SUBJECTS[kind]).search, kind in PUBLISHING.values()
    # A memory with `commands` has said exactly which commands it is for.
    if memory.commands or (is_publishing and memory.paths) or not is_about(memory.text.lower()):
        return ()
    rules = []
    for found in candidates_in(memory):
        text = found.stretch.text.lower()
        heading = " ".join([memory.title, *(lead.text for lead in found.leads)]).lower()
        if not (is_publishing and _OTHER_SENSE.search(f"{heading} {text}")):
            worth = 1.5 * bool(is_about(heading)) + bool(is_about(text))
            worth += 0.6 * bool(_ORDER.search(text) or not memory.origin.file)
            rules.append(_Rule(memory, found, text, worth))
    return rules


def _within(budget: int, ranked: Iterable[Candidate]) -> Iterator[Candidate]:
    """The best pieces that fit the budget together. The very best is kept whatever its size."""
    room, used, labelled = budget * BYTES_PER_TOKEN, 0, set[str]()
    for found in ranked:
        size = byte_size(found.stretch.text)
        # Most pieces come after the room has run out, so there is no need to measure their labels.
        if used and used + size > room:
            continue
        if found.source.id not in labelled:
            size += byte_size(bullet_for(Sent(found.source, found.leads), None))
        if not used or used + size <= room:
            used += size
            labelled.add(found.source.id)
            yield found
