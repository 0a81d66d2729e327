"""What imports and documents both do with an uploaded file's bytes."""

from accounts.refusals import Invalid, TooLarge
from memory.formats.instruction_files import TEXT_SUFFIXES
from memory.rules.limits import MIB, UPLOAD_BYTES, UPLOAD_FILES

# JSON and CSV are read only when named: in a folder, most of them are not memories.
TAKEN_FROM_FOLDERS = (*TEXT_SUFFIXES, ".cursorrules", ".clinerules")
TOO_MANY_FILES = f"An import may have {UPLOAD_FILES} files. Import fewer at once."


def check_upload_size(name: str, data: bytes) -> None:
    if len(data) > UPLOAD_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {UPLOAD_BYTES // MIB} MiB.")


def decode(name: str, data: bytes) -> str:
    advice = "Save it as UTF-8 text and try again."
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Invalid(f"{name} is not UTF-8: line {line:,} has bytes of another encoding. {advice}") from None
    if "\0" in text:
        raise Invalid(f"{name} contains NUL characters, so it is binary or UTF-16. {advice}")
    return text.replace("\r\n", "\n").replace("\r", "\n")
