"""Finds the full paths of uploads from a checkout that was imported before.

A browser sends `api/AGENTS.md` as `AGENTS.md`, unless the person chose the checkout's root. The file is then
recognized by its text, so that it updates the memories that came from it.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence

from memory.core.transfer.importing.matching import StoredMemory
from memory.formats.imports.sources import SourceFile


def find_paths(files: Sequence[SourceFile], stored: Sequence[StoredMemory], folder: str) -> list[str]:
    """Returns each file's path in the checkout, or the name that it came with if it is not recognized.

    `folder` is the name of the folder that the person chose. It is empty if they chose single files.
    """
    origins = defaultdict(set)
    for old in stored:
        for key in old.keys:
            origins[key].add(old.origin.file)
    matches = [_matching_folders(file, origins) for file in files]
    if folder:
        # One recognized section in a folder of this name is enough to place all of the folder's files.
        in_all = sum(matches, Counter[str]()).most_common()
        above = next((path for path, _ in in_all if posixpath.basename(path) == folder), "")
        return [posixpath.join(above, file.name) for file in files]
    names = []
    for file, counts in zip(files, matches, strict=True):
        above = max(sorted(counts), key=counts.__getitem__, default="")
        is_mostly_known = counts[above] * 2 > len(file.reading.drafts)
        names.append(posixpath.join(above, file.name) if is_mostly_known else file.name)
    return names


def _matching_folders(file: SourceFile, origins: dict[str, set[str]]) -> Counter[str]:
    """Counts, for each folder, the sections that were imported from a file of this name in it."""
    return Counter(
        path.removesuffix(file.name).rstrip("/")
        for draft in file.reading.drafts
        for path in origins.get(draft.text_key, ())
        if f"/{path}".endswith(f"/{file.name}")
    )
