"""How the always-loaded files share their room, and where one is cut."""

from collections.abc import Mapping, Sequence

from memory.common.text import byte_size
from memory.core.briefing.material import Excerpt
from memory.core.briefing.rendering import document_section, first_bytes
from memory.core.snapshot.entry import Document, DocumentKind, Marks

# With less than this each, the files would show little but their headings.
_LEAST_SHARE_BYTES = 400
_LONGEST_WORD_CHARS = 200
_PRECEDENCE = [DocumentKind.ORGANIZATION_RULES, DocumentKind.RULES, DocumentKind.CONTEXT]


def whole(documents: Sequence[Document]) -> list[Excerpt]:
    """The documents that say something, uncut and in the order printed."""
    return [
        Excerpt(document, len(document.text))
        for kind in DocumentKind
        for document in documents
        if document.kind == kind and document.text.strip()
    ]


def size_of(excerpts: Sequence[Excerpt], marks: Mapping[str, Marks]) -> int:
    return sum(byte_size(document_section(excerpt, marks.get(excerpt.document.id))) for excerpt in excerpts)


def share(files: Sequence[Excerpt], marks: Mapping[str, Marks], room: int) -> list[Excerpt]:
    """Split the room evenly, so that a long file cannot crowd out another. Short files pass on the rest.

    Where there is too little to split, instructions come before context.
    """
    evenly = room >= _LEAST_SHARE_BYTES * len(files)
    if evenly:
        turns = sorted(files, key=lambda file: size_of([file], marks))
    else:
        turns = sorted(files, key=lambda file: _PRECEDENCE.index(file.document.kind))
    fitted = {}
    for served, file in enumerate(turns):
        fitted[file] = _fit(file, marks, room // (len(turns) - served) if evenly else room)
        room -= size_of([fitted[file]], marks)
    return [fitted[file] for file in files]


def _fit(excerpt: Excerpt, marks: Mapping[str, Marks], room: int) -> Excerpt:
    text = excerpt.document.text
    allowed = min(room, byte_size(text) - 1)
    # The heading, the notice and a closing fence come on top of the text, so measure and step back.
    while size_of([excerpt], marks) > room:
        longest = Excerpt(excerpt.document, len(first_bytes(text, max(allowed, 0))))
        excess = size_of([longest], marks) - room
        excerpt = longest if excess > 0 else Excerpt(excerpt.document, _break_before(text, longest.chars))
        allowed -= max(excess, 1)
    return excerpt


def _break_before(text: str, limit: int) -> int:
    """The end of a paragraph or line near the limit, else of a word. Text without spaces breaks anywhere."""
    near = limit * 3 // 4
    for separator in ("\n\n", "\n"):
        if (end := text.rfind(separator, near, limit + len(separator))) >= 0:
            return len(text[:end].rstrip())
    start = max(limit - _LONGEST_WORD_CHARS, 0)
    end = max(text.rfind(space, start, limit + 1) for space in " \t\n")
    return len(text[: end if end >= 0 else limit].rstrip())
