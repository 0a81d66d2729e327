"""Recall in the light of the run: its earlier files, and what it already has."""

import random
import string

import pytest

from memory.common.origins import Origin
from memory.core import settings
from memory.core.files import knowledge
from memory.core.memories import editing
from memory.models import Memory
from tests.core.recall.test_recall import COURIER, SUBJECTS, run  # noqa: F401
from tests.factories import add_memory

# ruff: noqa: F811


def words(seed, count):
    """Text that is unlike any other, so that no memories are taken to conflict."""
    letters = random.Random(str(seed))
    return " ".join("".join(letters.choices(string.ascii_lowercase, k=6)) for _ in range(count))


def test_a_prompt_gets_rules_for_other_folders_only_by_naming_their_subject(run, admin, scope):
    add_memory(admin, scope, title="Column resizing", content="Drag a column by its handle", paths=["ui/**"])
    add_memory(admin, scope, title="Schema", content="A new column needs a migration", paths=["db/**"])
    text = run("add the column too", touched=["db/orders.sql"])
    assert ("migration" in text, "Drag" in text) == (True, False)
    assert "Drag" in run("column resizing is broken", touched=["db/orders.sql"])


def test_a_file_opened_again_or_its_neighbour_brings_no_leftovers(run, admin, scope):
    for number in range(40):
        add_memory(admin, scope, content=f"Courier rate: {words(number, 40)}", paths=["src/**"])
    assert 3 < run(COURIER, "src/a.py").count("\n- [") < 40
    assert (
        run(COURIER, "src/a.py", touched=["src/a.py"]) == run(COURIER, "src/b.py", touched=["src/a.py"]) == ""
    )


def test_a_run_that_asks_about_everything_costs_less_than_the_imported_memories(run, admin, scope):
    for number in range(30):
        rules = [f"- File {word}: {words((number, word), 16)}" for word in SUBJECTS]
        memory = add_memory(admin, scope, content="\n".join(rules), paths=["src/**"])
        Memory.objects.filter(pk=memory.pk).update(origin=Origin("src/AGENTS.md")._asdict())
    editing.edit_all(admin, list(Memory.objects.all()), importance="low")
    paths = [f"src/{word}.py" for word in SUBJECTS]
    texts = [run(f"File the {path}", path, touched=paths[:n], budget=2_400) for n, path in enumerate(paths)]
    assert 0 < len("".join(texts)) < sum(len(memory.content) for memory in Memory.objects.all())


def test_a_small_projects_run_costs_no_more_than_its_imported_memories(run, admin, scope):
    rules = [f"- {words(number, 28)}" for number in range(48)]
    for first in range(0, len(rules), 6):
        memory = add_memory(admin, scope, content="\n".join(rules[first : first + 6]))
        Memory.objects.filter(pk=memory.pk).update(origin=Origin("AGENTS.md")._asdict())
    editing.edit_all(admin, list(Memory.objects.all()), importance="low")
    cost = sum(len(run(rule[2:30])) for rule in rules)
    size = sum(len(memory.content) for memory in Memory.objects.all())
    assert size / 2 < cost < 1.15 * size


@pytest.mark.parametrize("layout", ["{log}\n{question}", "{question}\n{log}"])
def test_a_question_beside_a_long_log_is_recalled_for(run, admin, scope, layout):
    add_memory(admin, scope, content="pickCourierRate takes the cheapest")
    log = "\n".join(
        f"12:00:{number} INFO worker-{number} heartbeat received in time" for number in range(150)
    )
    assert "cheapest" in run(layout.format(log=log, question=COURIER))


@pytest.mark.parametrize(
    ("language", "talk", "rule", "question"),
    [
        (
            "spanish",
            "vale, gracias, eso es todo",
            "Todo pedido es único, y eso vale siempre",
            "¿Y el pedido?",
        ),
        ("german", "danke, das ist alles", "Das Lager ist für alles zuständig", "Wo ist das Lager?"),
        ("french", "merci, c'est très bien", "Le stock est très bien suivi", "Où est le stock ?"),
        ("russian", "спасибо, это всё", "Всё это хранит склад", "Где склад?"),
    ],
)
def test_small_talk_is_silent_in_the_projects_language(run, admin, scope, language, talk, rule, question):
    settings.configure(admin, scope, language=language)
    add_memory(admin, scope, content=rule)
    assert (run(talk), rule in run(question)) == ("", True)


def test_instructions_first_written_during_a_run_reach_it_once(run, admin, scope):
    run.brief()
    knowledge.write_file(admin, scope, "rules.md", content="Never deploy on Fridays")
    assert "Never deploy on Fridays" in run("ok")
    assert run("ok") == ""
    knowledge.write_file(admin, scope, "rules.md", content="Deploy on any day")
    assert "any day" in run("ok")


def test_a_folder_that_is_opened_late_still_gets_its_rules(run, admin, scope):
    for number in range(60):
        add_memory(admin, scope, content=words(number, 55))
    for number in range(8):
        add_memory(admin, scope, content=f"Courier rate: {words(-number - 1, 45)}", paths=["db/**"])
    Memory.objects.update(origin=Origin("AGENTS.md")._asdict())
    editing.edit_all(admin, list(Memory.objects.all()), importance="low")
    run.seen = [str(memory.pk) for memory in Memory.objects.all() if not memory.paths]
    assert "Courier rate" in run(COURIER, "db/rates.sql", touched=["src/a.py"])
