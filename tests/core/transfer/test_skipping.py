"""A checkout's unchanged files are skipped, and the result is the same as if they had been read."""

import random
from collections import Counter
from contextlib import suppress
from unittest import mock

import pytest

from memory.common.refusals import Refusal
from memory.common.secrets import find_secrets
from memory.core.memories.editing import archive, delete, edit_memory, restore
from memory.core.memories.erasing import erase
from memory.core.memories.notes import remember
from memory.core.snapshot.cache import forget_all
from memory.core.transfer.importing import imports, skipping
from memory.core.transfer.importing.imports import ImportRequest, Upload, preview_import, run_import
from memory.core.undo import undo_import
from memory.formats.imports import reading
from memory.models import AllowedSecret, Memory, Mirror
from tests.core.transfer.test_checkouts import TEXT, active, request, titled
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

    def bring(files, **options):
        with mock.patch.object(reading, "_read_markdown", wraps=reading._read_markdown) as read:
            run_import(member, scope, request(files, **{"lists_rows": False} | options))
        return {call.args[0] for call in read.call_args_list}

    return bring


def outcome(member, scope, files, **options):
    """What an import would report and change, or its refusal."""
    changes = []
    real = imports.raise_importances

    def note_changes(change, *rest):
        real(change, *rest)
        changes.extend(
            (event.action, event.subject == "memory" and event.subject_id) for event in change.events
        )
        changes.extend(
            map(repr, scope.memories.values_list("id", "status", "title", "content", "paths", "origin"))
        )

    with mock.patch.object(imports, "raise_importances", note_changes):
        result = preview_import(member, scope, request(files, **options))
    return {
        "changes": Counter(changes),
        "created": [(memory.title, memory.content, memory.origin) for memory in result.created],
        "counts": (len(result.updated), result.duplicates, len(result.archived), len(result.gone)),
        "files": [(file.name, file.applies, file.row_count) for file in result.files],
        "warnings": result.warnings,
        "refusal": result.obstacle and result.obstacle.message,
    }


def test_only_changed_files_are_read_again(parsed):
    assert parsed(FILES) == set(FILES)
    assert parsed(FILES) == set()
    assert parsed(FILES | {"AGENTS.md": TEXT + "Wrap long lines.\n"}) == {"AGENTS.md"}
    assert "Indent with four spaces.\nWrap long lines." in active("content")
    assert parsed(FILES) == {"AGENTS.md"}


def test_an_unchanged_checkout_loads_no_memory(parsed):
    parsed(FILES)
    with mock.patch.object(imports, "load_stored", side_effect=AssertionError):
        assert parsed(FILES) == set()


def test_an_unchanged_checkout_reads_only_the_events_unless_a_memory_has_changed(
    parsed, member, agent, scope
):
    files = {"AGENTS.md": "# Tabs\nIndent with tabs.\n"}
    parsed(files)
    remember(agent, scope, content="The cache is Redis.")
    with mock.patch.object(skipping, "_Memories", side_effect=AssertionError):
        assert parsed(files) == set()
    edit_memory(member, scope.memories.get(title="Tabs"), content="Indent with spaces.")
    assert parsed(files) == {"AGENTS.md"}


def test_a_change_is_noticed_after_its_event_has_been_cleaned_up(parsed, member, scope, monkeypatch):
    files = {"AGENTS.md": "# Tabs\nIndent with tabs.\n"}
    parsed(files)
    edit_memory(member, scope.memories.get(), content="Indent with spaces.")
    monkeypatch.setattr(skipping, "WRITES_KEPT", 1)
    scope.events.all().delete()
    scope.refresh_from_db()
    forget_all()
    assert parsed(files) == {"AGENTS.md"}


def test_every_file_is_read_if_the_rows_are_wanted_or_the_code_has_changed(parsed, monkeypatch):
    parsed(FILES)
    assert parsed(FILES, lists_rows=True) == set(FILES)
    monkeypatch.setattr(skipping, "_SOURCE_CODE_HASH", "another release")
    assert parsed(FILES) == set(FILES)


def test_a_file_that_repeats_a_section_takes_it_over_when_the_other_drops_it(parsed):
    parsed({"AGENTS.md": TEXT, "CLAUDE.md": TEXT})
    before = active("id", "content")
    assert parsed({"AGENTS.md": "# Other\nSomething else.\n", "CLAUDE.md": TEXT}) == {
        "AGENTS.md",
        "CLAUDE.md",
    }
    assert set(before) < set(active("id", "content"))


def test_a_file_stays_split_by_bullet_beside_a_copy_that_is_split_by_section(parsed):
    text = "# Names\n- Use whole words.\n- Write them in English.\n"
    parsed({"api/AGENTS.md": text}, split="bullet")
    parsed({"web/AGENTS.md": text}, split="section", checkout=False)
    before = active("id", "content")
    parsed({"api/AGENTS.md": text, "web/AGENTS.md": text})
    assert (len(before), active("id", "content")) == (3, before)


@pytest.mark.parametrize("last", ["section", "bullet"])
def test_another_repository_does_not_decide_how_a_file_is_split(parsed, last):
    text = "# Names\n- Use whole words.\n- Write them in English.\n- Keep them short.\n"
    parsed({"AGENTS.md": text}, repository="shop", split=last)
    parsed({"AGENTS.md": text}, repository="blog", split="bullet" if last == "section" else "section")
    before = active("id", "content")
    parsed({"AGENTS.md": text + "\n"}, repository="shop")
    assert (len(before), active("id", "content")) == (4, before)


def test_a_file_stays_split_by_bullet_when_its_lines_are_wrapped_anew(parsed, scope):
    bullets = "# Rules\n- Run\n  the tests.\n- Indent\n  with spaces.\n- Never\n  push.\n- Keep it simple.\n"
    parsed({"AGENTS.md": bullets}, split="bullet")
    parsed({"AGENTS.md": bullets.replace("\n  ", " ")})
    assert list(scope.memories.values_list("status", flat=True)) == ["active"] * 4


@pytest.mark.parametrize(
    ("name", "front_matter"),
    [("CLAUDE.md", ""), (".cursor/rules/billing.mdc", "---\ndescription: When billing changes\n---\n")],
)
def test_a_copy_of_a_skipped_file_costs_no_query_for_each_section(
    parsed, django_assert_max_num_queries, name, front_matter
):
    text = "".join(f"## Topic {number}\nRule {number}.\n" for number in range(60))
    parsed({"AGENTS.md": text})
    with django_assert_max_num_queries(40):
        assert parsed({"AGENTS.md": text, name: front_matter + text}) == {name}


TABS = Upload("AGENTS.md", b"# Tabs\nIndent with tabs.\n")
PUSH = Upload("CLAUDE.md", b"# Push\nNever force push.\n")


@pytest.mark.parametrize(
    "imports_in_turn",
    [[[TABS, PUSH], [TABS, TABS]], [[TABS], [TABS, Upload(TABS.name, PUSH.data)], [TABS]]],
    ids=["the same file twice", "two files with one name"],
)
def test_a_removed_rule_is_archived_although_uploads_shared_a_name(member, scope, imports_in_turn):
    for uploads in imports_in_turn:
        run_import(member, scope, ImportRequest(uploads, checkout=True, lists_rows=False))
    assert dict(scope.memories.values_list("title", "status")) == {"Tabs": "active", "Push": "archived"}


def test_a_file_that_was_changed_to_sections_stays_so(parsed):
    files = {"notes.md": "# Names\n- Use whole words.\n- Write them in English.\n- Keep them short.\n"}
    parsed(files, checkout=False, split="bullet")
    parsed(files, checkout=False, split="section")
    before = active("id", "content")
    parsed(files, checkout=False)
    assert active("id", "content") == before


def test_no_text_of_an_erased_memory_is_left_in_the_summaries(parsed, admin):
    parsed({"AGENTS.md": "# Staff\nRead @staff/dismissal.md first.\n"})
    erase(admin, [titled("Staff")])
    assert "dismissal" not in str(Mirror.objects.get().files)


def test_summaries_of_another_release_are_ignored(parsed):
    parsed(FILES)
    Mirror.objects.update(files={"options": {"file": ["of", "another", "shape"]}})
    assert parsed(FILES) == set(FILES)


def test_a_memory_that_changes_during_the_import_is_not_skipped(parsed, member, monkeypatch):
    parsed(FILES)
    choose = skipping.Skipping.files_to_read

    def choose_and_edit(self, files):
        chosen = choose(self, files)
        edit_memory(member, titled("Tests"), content="Run the tests twice.")
        return chosen

    monkeypatch.setattr(skipping.Skipping, "files_to_read", choose_and_edit)
    assert parsed(FILES) == set(FILES)
    assert titled("Tests").content == "Run the tests twice."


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
        (FILES, {"importance": "high"}),
        (FILES, {"repository": "other"}),
        (FILES | {"api/AGENTS.md": "# Deploy\nIt includes nothing now.\n"}, {}),
        (FILES | {"api/missing.md": "# Found\nIt is here now.\n"}, {}),
        ({name.replace("api/", "web/"): text for name, text in FILES.items()}, {}),
        ({"AGENTS.md": TEXT}, {}),
    ],
)
def test_the_result_is_that_of_a_full_import(parsed, member, scope, files, options):
    parsed(FILES)
    assert outcome(member, scope, files, lists_rows=False, **options) == outcome(
        member, scope, files, **options
    )


def test_a_value_that_was_allowed_since_is_no_longer_redacted(parsed, member):
    parsed(FILES)
    assert SECRET not in "".join(active("content"))
    [found] = find_secrets(SECRET)
    AllowedSecret.objects.create(organization=member.organization, fingerprint=found.fingerprint)
    parsed(FILES)
    assert SECRET in "".join(active("content"))


NAMES = [
    "AGENTS.md",
    "CLAUDE.md",
    "api/AGENTS.md",
    ".claude/rules/a.md",
    ".claude/rules/b.md",
    "docs/more.md",
]


def random_file(chance):
    """Draws on few headings and texts, so that files often repeat each other's sections."""
    numbers = chance.choices(range(14), k=chance.randint(1, 4))
    sections = [
        f"# Rule {n}\n- Text{n} word{n} in{n}.\n- End{n}{chance.choice(['', '', '', ' x'])}.\n"
        for n in numbers
    ]
    front = chance.choice(["", "", "", "---\npaths: src/**\n---\n"])
    return front + "".join(sections) + chance.choice(["", "", "\n@docs/more.md\n"])


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 25, 33, 69])
def test_skipping_changes_no_result_whatever_happened_before(member, scope, seed):
    chance = random.Random(seed)
    checkouts = {repository: {name: random_file(chance) for name in NAMES} for repository in ("shop", "blog")}
    options = {"split": "bullet"} if seed % 4 == 1 else {}
    batch, skipped_rows = None, 0
    for _ in range(25):
        repository = "blog" if seed % 2 == 0 and chance.random() < 0.3 else "shop"
        files, name = checkouts[repository], chance.choice(NAMES)
        memories = list(Memory.objects.exclude(status="trashed").order_by("title", "content", "created_at"))
        memory, step = memories and chance.choice(memories), chance.randrange(14)
        with suppress(Refusal):
            if step < 4:
                files[name] = random_file(chance)
            elif step == 4:
                files.pop(name, None)
            elif step == 5 and memory:
                edit_memory(member, memory, **chance.choice([{"content": "Ours."}, {"importance": "low"}]))
            elif step == 6 and memory:
                chance.choice([archive, delete, restore])(member, [memory])
            elif step == 7 and batch:
                undo_import(member, scope, str(batch))
            elif step == 8:
                by_name = request({name: random_file(chance)}, checkout=False, repository=repository)
                run_import(member, scope, by_name)
        options["repository"] = repository
        in_full = outcome(member, scope, files, **options)
        assert outcome(member, scope, files, lists_rows=False, **options) == in_full
        result = run_import(member, scope, request(files, lists_rows=False, prune=True, **options))
        batch, skipped_rows, options = result.batch, skipped_rows + result.skipped_rows, {}
    assert skipped_rows
