from memory.formats.decoding import decode
from memory.formats.imports.reading import read_drafts


def read_file(name, data, encoding="", **options):
    return read_drafts(name, decode(name, data, encoding), **options)
