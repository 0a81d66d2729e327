"""A checkout of any size, made from a folder of real instruction files."""

import random
import re
import subprocess
from itertools import count

from memory.common.limits import UPLOAD_FILES
from memory.formats.imports.sources import StoredTexts, Upload, open_sources, read_sources
from memory.formats.instruction_files import is_instruction_file

_WORD = re.compile(r"(?<= )[a-z]{5,}(?= )")
_SHARE_REPLACED = 0.1
_GIT = ("init", "add --force .", "-c user.name=Bench -c user.email=bench@example.com commit -m Rules")


def read_folder(folder):
    """The instruction files at any depth, by path. A name may end in `.txt`, so that no agent loads it."""
    names = {file: file.relative_to(folder).as_posix().removesuffix(".txt") for file in folder.rglob("*")}
    found = [file for file in sorted(names) if file.is_file() and is_instruction_file(names[file])]
    return {names[file]: file.read_text(encoding="utf-8") for file in found}


def checkout(files, size):
    """Uploads that hold about `size` sections: the files, and then copies with a tenth of the words replaced.

    Every other copy applies everywhere, so that there are look-alikes. The others each have their own folder.
    Short files are left out, because an import takes only 500 files.
    """
    read = open_sources([Upload(name, text.encode()) for name, text in files.items()], None, ())
    read_sources(read, None, (), StoredTexts(), "")
    sections = {file.name: file.row_count for file in read if file.row_count > 5}
    assert sections, "The folder has no instruction file of six or more sections."
    words, chance, uploads = _WORD.findall(" ".join(files.values())), random.Random(0), []

    def varied(word):
        return chance.choice(words) if chance.random() < _SHARE_REPLACED else word[0]

    for copy, name in ((copy, name) for copy in count() for name in sections):
        text = _WORD.sub(varied, files[name]) if copy else files[name]
        place = f".claude/rules/{len(uploads)}.md" if copy % 2 else f"copy{copy}/{name}"
        uploads.append(Upload(place, text.encode()))
        size -= sections[name]
        if size <= 0 or len(uploads) == UPLOAD_FILES:
            break
    return uploads


def commit(uploads, folder):
    """Writes the uploads to a new git repository."""
    for name, data in uploads:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for step in _GIT:
        subprocess.run(["git", *step.split()], cwd=folder, check=True, capture_output=True)
