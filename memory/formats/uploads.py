"""The size limits on uploaded files, and their messages."""

from memory.common.limits import IMPORT_BRACKETS, IMPORT_MARKS, IMPORT_VALUES, MIB, UPLOAD_BYTES, UPLOAD_FILES
from memory.common.nesting import has_more_brackets, has_more_values
from memory.common.refusals import TooLarge
from memory.formats.instruction_files import TEXT_SUFFIXES

# JSON and CSV are read only when named: in a folder, most of them are not memories.
TAKEN_FROM_FOLDERS = (*TEXT_SUFFIXES, ".cursorrules", ".clinerules")
TOO_MANY_FILES = f"An import may have {UPLOAD_FILES} files. Import fewer at once."
IMPORT_ON_THE_SERVER = "An export of any size can be imported on the server: `carryover manage load_export`."
TOO_MANY_BYTES = (
    f"An import may have {UPLOAD_BYTES // MIB} MiB in all. Import less at once. {IMPORT_ON_THE_SERVER}"
)


def check_json_size(name: str, text: str) -> None:
    if has_more_brackets(text, IMPORT_BRACKETS):
        raise TooLarge(f"{name} has more than {IMPORT_BRACKETS:,} brackets, too many to read as JSON.")
    if has_more_values(text, IMPORT_VALUES):
        raise TooLarge(f"{name} has more than {IMPORT_VALUES:,} values, too many to read as JSON.")


def check_marks(name: str, count: int, what: str) -> None:
    """Refuses a file with too many lines or separators. Each costs time and memory, even if empty."""
    if count > IMPORT_MARKS:
        raise TooLarge(f"{name} has more than the limit of {IMPORT_MARKS:,} {what}. Split it.")
