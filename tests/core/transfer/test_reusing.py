"""A checkout's unchanged files are not read again, and the result is the same as if they were."""

from unittest import mock

import pytest

from memory.common.secrets import find_secrets
from memory.core.snapshot import cache
from memory.core.transfer.importing.imports import preview_import, run_import
from memory.formats.imports import reading
from memory.models import AllowedSecret
from tests.core.transfer.test_checkouts import TEXT, active, request
from tests.factories import add_memory

SECRET = "ghp_" + "a1B2" * 9
FILES = {
    "AGENTS.md": TEXT,
    "api/AGENTS.md": f"# Deploy\nUse {SECRET} to deploy.\n\n@../docs/style.md\n@missing.md\n",
    "docs/style.md": "# Names\n- Use whole words.\n- Write them in English.\n",
}


@pytest.fixture
def parsed(member, scope):
    """Imports the files, and returns the names of those that were parsed and screened for secrets."""

    def bring(files):
        with mock.patch.object(reading, "_read_markdown", wraps=reading._read_markdown) as read:
            run_import(member, scope, request(files))
        return {call.args[0] for call in read.call_args_list}

    return bring


def test_only_changed_files_are_read_again(parsed):
    assert parsed(FILES) == set(FILES)
    assert parsed(FILES) == set()
    assert parsed(FILES | {"AGENTS.md": TEXT + "Wrap long lines.\n"}) == {"AGENTS.md"}
    assert "Indent with four spaces.\nWrap long lines." in active("content")
    # Only the last import's results are kept.
    assert parsed(FILES) == {"AGENTS.md"}


def test_a_new_file_is_not_split_by_bullet_too_for_the_sake_of_unrelated_memories(member, scope):
    add_memory(member, scope, content="Staging listens on port 8000.")
    with mock.patch.object(reading, "_read_markdown", wraps=reading._read_markdown) as read:
        run_import(member, scope, request(FILES))
    assert read.call_count == len(FILES)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (FILES, {}),
        (FILES, {"split": "bullet"}),
        (FILES | {"api/AGENTS.md": "# Deploy\nIt includes nothing now.\n"}, {}),
        (FILES | {"api/missing.md": "# Found\nIt is here now.\n"}, {}),
        ({name.replace("api/", "web/"): text for name, text in FILES.items()}, {}),
    ],
)
def test_the_result_is_that_of_a_full_import(parsed, member, scope, files, options):
    def preview():
        result = preview_import(member, scope, request(files, **options))
        rows = [(row.draft, row.origin, row.repeats, row.is_update) for row in result.rows]
        return rows, result.files, result.warnings, result.archived

    parsed(FILES)
    with_reuse = preview()
    cache.forget_all()
    assert preview() == with_reuse


def test_a_value_that_was_allowed_since_is_no_longer_redacted(parsed, member):
    parsed(FILES)
    assert SECRET not in "".join(active("content"))
    [found] = find_secrets(SECRET)
    AllowedSecret.objects.create(organization=member.organization, fingerprint=found.fingerprint)
    parsed(FILES)
    assert SECRET in "".join(active("content"))
