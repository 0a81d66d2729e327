"""How what two briefings sent differs."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.rules.briefing.material import DocumentKind, Entry, Plan
from memory.rules.diffs import Diff, diff_lines


@dataclass(frozen=True, slots=True)
class Comparison:
    added: Sequence[Entry]
    dropped: Sequence[Entry]
    edited: Sequence[tuple[Entry, Entry]]
    unchanged: int
    documents: Sequence[tuple[DocumentKind, Diff]]


def compare(earlier: Plan, later: Plan) -> Comparison:
    before, after = ({entry.id: entry for entry in plan.entries} for plan in (earlier, later))
    shared = [(before[entry.id], entry) for entry in later.entries if entry.id in before]
    edited = [(old, new) for old, new in shared if old.version != new.version]
    diffs = {kind: diff_lines(_sent(earlier, kind), _sent(later, kind)) for kind in DocumentKind}
    return Comparison(
        added=[entry for entry in later.entries if entry.id not in before],
        dropped=[entry for entry in earlier.entries if entry.id not in after],
        edited=edited,
        unchanged=len(shared) - len(edited),
        documents=[(kind, diff) for kind, diff in diffs.items() if diff.lines],
    )


def _sent(plan: Plan, kind: DocumentKind) -> str:
    return "".join(e.document.text[: e.chars] for e in plan.documents if e.document.kind == kind)
