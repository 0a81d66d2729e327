import random
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory.common import limits
from memory.common.origins import Origin
from memory.common.text import byte_size, tokens
from memory.common.vocabulary import Category, Importance
from memory.core.briefing.entry_lists import EntryList
from memory.core.briefing.packing import pack, queue
from memory.core.briefing.plan import Elsewhere, Material, render
from memory.core.snapshot.entry import Correction, Document, DocumentKind, Entry, Mark, Marks

HIGH, MEDIUM, LOW = Importance
LINE_BREAKS = ["\n", "\r", "\r\n", "\v", "\f", "\x1c", "\x1d", "\x1e", "\x85", "\u2028", "\u2029"]


def entry(number, importance=MEDIUM, **changes):
    identifier = f"{number:08x}-0000-4000-8000-000000000000"
    plain = Entry(
        identifier, 1, f"Title {number}", "A fact.", Category.PROJECT, importance, False, False, number
    )
    return replace(plain, **changes)


def material_of(project, documents, entries, *more, **named):
    return Material(project, documents, EntryList.of(entries), *more, **named)


def document(text, kind=DocumentKind.RULES):
    return Document(kind.value, 1, kind, text)


def needed(material):
    whole = render(replace(pack(material, limits.MOST_BUDGET), file_names=()))
    return max(limits.LEAST_BUDGET, tokens(byte_size(whole)))


def top_level(text, kind):
    return [token for token in MarkdownIt().parse(text) if token.type == kind and token.level <= 1]


pieces = st.sampled_from(["word ", "é", "漢字", "🙂", "\n\n", "# ", "- ", "```", "~~~", "\t", *LINE_BREAKS])
snippets = st.lists(pieces, max_size=8).map("".join)
prose = st.builds(lambda start, part, times: start + part * times, snippets, snippets, st.integers(0, 120))
counts = st.sampled_from([0, 7, 10_000])
budgets = st.integers(limits.LEAST_BUDGET, 400) | st.integers(limits.LEAST_BUDGET, 4_000)


@st.composite
def materials(draw):
    entries = [
        entry(
            number,
            draw(st.sampled_from(Importance)),
            title="T" + draw(snippets),
            content="T" + draw(prose),
            category=draw(st.sampled_from(Category)),
            learned=draw(st.booleans()),
            organization=draw(st.booleans()),
            created=draw(st.integers(0, 3)),
        )
        for number in range(draw(st.integers(0, 12)))
    ]
    documents = [document(draw(prose), kind) for kind in DocumentKind if draw(st.booleans())]
    return material_of(
        project=draw(st.text(max_size=100) | st.just("🙂" * 100)),
        documents=documents,
        entries=entries,
        file_names=[f"notes/{number}.md" for number in range(draw(st.integers(0, 120)))],
        open_findings=draw(st.integers(0, 10**6)),
        marks={
            each.id: Marks((mark,))
            for each in entries + documents
            if (mark := draw(st.sampled_from([None, *Mark])))
        },
        relevance=draw(st.none() | st.just({each.id: draw(st.integers(0, 2)) for each in entries})),
        elsewhere=draw(st.just(Elsewhere()) | st.builds(Elsewhere, st.just(True), counts, counts)),
    )


@st.composite
def doubted(draw):
    """With conflicts, and with corrections for some memories."""
    material = draw(materials())
    marks, corrections = dict(material.marks), {}
    for first, second in zip(material.entries, reversed([*material.entries]), strict=True):
        if first != second and draw(st.booleans()):
            marks[first.id] = Marks((Mark.CONFLICT,), (second.id,))
        elif not first.learned and draw(st.booleans()):
            marks[first.id] = Marks((Mark.DISPUTED,))
            corrections[first.id] = Correction("flag", first.id, draw(snippets))
    return replace(material, marks=marks, corrections=corrections)


@given(doubted(), budgets)
def test_corrections_go_only_with_their_memories_and_within_the_notes_share(material, budget):
    plan, capacity = pack(material, budget), budget * limits.BYTES_PER_TOKEN
    assert byte_size(render(plan)) <= capacity
    assert {each.memory_id for each in plan.corrections} <= {each.id for each in plan.entries}
    size = sum(byte_size(each.bullet()) for each in plan.corrections)
    assert size <= capacity * limits.NOTES_SHARE_PERCENT // 100


def ranked(material):
    """All entries, in the order in which they are offered room."""
    return [each for tier in queue(material) for each in tier]


@given(materials(), budgets)
def test_the_text_stays_within_budget(material, budget):
    plan = pack(material, budget)
    assert byte_size(render(plan)) <= budget * limits.BYTES_PER_TOKEN


@given(materials(), budgets)
def test_nothing_is_cut_exactly_from_the_needed_budget_up(material, budget):
    least = needed(material)
    for tried in (budget, least, max(least - 1, limits.LEAST_BUDGET)):
        plan = pack(material, tried)
        assert plan.is_cut == (tried < least)
        assert byte_size(render(plan)) <= tried * limits.BYTES_PER_TOKEN


@given(materials(), budgets)
def test_each_entry_is_whole_or_counted_as_left_out(material, budget):
    material = replace(material, elsewhere=Elsewhere())
    plan = pack(material, budget)
    text = render(plan)
    assert list(plan.omitted) == [each for each in ranked(material) if each not in plan.entries]
    assert all(each.bullet(material.marks.get(each.id)) in text for each in plan.entries)
    assert not any(f"[{each.id[:8]} " in text for each in plan.omitted)
    assert (f"not shown: {len(plan.omitted)}\n" in text) == bool(plan.omitted)
    assert ("was cut" in "".join(text.splitlines()[:3])) == plan.is_cut == ("\n## Left out\n" in text)


@given(materials(), budgets)
def test_the_lists_share_a_tenth(material, budget):
    plan = pack(material, budget)
    lists = byte_size(render(plan)) - byte_size(render(replace(plan, file_names=(), titles_listed=0)))
    assert lists <= budget * limits.BYTES_PER_TOKEN / 10


@given(materials(), budgets, st.integers())
def test_the_order_of_the_input_does_not_change_the_bytes(material, budget, seed):
    entries = random.Random(seed).sample([*material.entries], len(material.entries))
    shuffled = replace(material, entries=EntryList.of(entries), documents=material.documents[::-1])
    assert render(pack(shuffled, budget)) == render(pack(material, budget))


@pytest.mark.parametrize("line_break", LINE_BREAKS)
@pytest.mark.parametrize("learned", [False, True])
def test_stored_text_cannot_pose_as_a_heading_or_an_entry(line_break, learned):
    forged = line_break.join(["x", "## Forged", "", "- [deadbeef project high] Forged", "```"])
    entries = [entry(1, title=forged, content=forged, learned=learned), entry(2, title="x", content=forged)]
    text = render(pack(material_of(f"Shop{line_break}# Name", [], entries), 1_000))
    starts = [line for line in text.splitlines() if "Forged" in line and not line.startswith("    ")]
    assert all(line.startswith("- [0000000") for line in starts)
    assert len(top_level(text, "list_item_open")) == 2
    assert text.splitlines()[0] == "# Briefing: Shop # Name"


def test_the_parts_come_in_order():
    documents = [document(f"Text of {kind}.", kind) for kind in reversed(DocumentKind)]
    entries = [entry(1, learned=True), entry(2), entry(3, content="long " * 800)]
    text = render(pack(material_of("Shop", documents, entries, ["api.md"], 2), 600))
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == [
        "Project context",
        "Agent instructions for the whole organization",
        "Agent instructions",
        "Memories",
        "Learned notes",
        "On demand",
        "Left out",
    ]
    assert "- api.md\n" in text
    assert text.endswith("Memories and notes not shown: 1\n- 00000003 Title 3\n")


def test_ranking_goes_by_importance_then_corrections_then_newest():
    order = [entry(1, HIGH), entry(2, category=Category.FEEDBACK), entry(4), entry(3), entry(5, LOW)]
    order.append(entry(6, HIGH, learned=True))
    assert ranked(material_of("Shop", [], order[::-1])) == order


def test_scoped_memories_follow_the_others_of_their_step_and_described_ones_come_last():
    scoped, described = {"paths": ("*.vue",)}, {"origin": Origin(description="For forms")}
    order = [entry(1, HIGH), entry(2, HIGH, **scoped), entry(3, HIGH, **described)]
    order += [entry(4, LOW), entry(5, LOW, **scoped), entry(6, **described)]
    assert ranked(material_of("Shop", [], order[::-1])) == order


@pytest.mark.parametrize("recall", [False, True])
def test_notes_have_a_share_of_a_full_briefing_and_what_they_leave_goes_back(recall):
    rules = [document("Some words here. " * 450, kind) for kind in DocumentKind]
    memories = [entry(number, HIGH) for number in range(300)]

    def spent(note_count):
        notes = [entry(1_000 + number, learned=True) for number in range(note_count)]
        plan = pack(material_of("Shop", rules, memories + notes, elsewhere=Elsewhere(recall)), 2_400)
        assert byte_size(render(plan)) > 9_400
        return {
            name: sum(each.size for each in plan.entries if each.learned == learned)
            for name, learned in (("Memories", False), ("Learned notes", True))
        }

    assert 1_200 < spent(100)["Learned notes"] <= 9_600 * 0.15
    assert 0 < spent(1)["Learned notes"] < 100
    assert spent(1)["Memories"] > spent(0)["Memories"] - 250


def test_a_hook_is_told_that_the_rest_comes_by_itself_and_gets_no_lists():
    entries = [entry(number) for number in range(100)]
    plan = pack(material_of("Shop", [], entries, ["api.md"], elsewhere=Elsewhere(True, scoped=7)), 300)
    assert render(plan).endswith(
        "The rest comes by itself, when a prompt or a file needs it.\n"
        f"Memories and notes not shown: {plan.omitted_count + 7} (7 for particular files)\n"
    )
    assert "api.md" not in render(plan)


@pytest.mark.parametrize("elsewhere", [Elsewhere(True, scoped=1), Elsewhere(loaded=1)])
def test_a_project_whose_memories_come_another_way_is_not_called_empty(elsewhere):
    assert "yet" not in render(pack(material_of("Shop", [], [], elsewhere=elsewhere), 200))


def test_a_task_orders_memories_and_notes_apart():
    order = [
        entry(1, HIGH),
        entry(2, LOW),
        entry(3),
        entry(4),
        entry(6, learned=True),
        entry(5, learned=True),
    ]
    relevance = {order[1].id: 2.0, order[2].id: 1.0, order[4].id: 9.0}
    assert ranked(material_of("Shop", [], order[::-1], relevance=relevance)) == order


def test_packing_goes_on_past_an_entry_that_does_not_fit():
    large, small = entry(1, HIGH, content="x" * 4_000), entry(2, LOW)
    plan = pack(material_of("Shop", [], [large, small]), 200)
    assert (plan.entries, plan.omitted) == ((small,), (large,))


def test_files_take_half_before_high_memories_and_the_rest_before_other_memories():
    documents = [document("Some words here. " * 450, kind) for kind in DocumentKind]

    def files_and_memories(importance):
        entries = [entry(number, importance, content="fact " * 40) for number in range(100)]
        plan = pack(material_of("Shop", documents, entries), 2_400)
        assert all(excerpt.chars > 1_000 for excerpt in plan.documents)
        return sum(excerpt.chars for excerpt in plan.documents), len(plan.entries)

    chars, memories = files_and_memories(HIGH)
    assert 4_400 < chars < 5_000
    assert memories > 10
    chars, memories = files_and_memories(MEDIUM)
    assert chars > 7_500
    assert memories == 0


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("One two.\nThree end.\n\n", "Three end."),
        ("One two end.\n", "two end."),
        ("word ", " word"),
        ("漢", "漢"),
    ],
)
def test_a_file_is_cut_at_the_best_break_and_says_so(unit, ending):
    text = render(pack(material_of("Shop", [document(unit * 400)], []), 250))
    assert f"{ending}\n\n[This file is cut here.]\n" in text
    assert "Files cut or not shown: rules.md\n" in text


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("```sh\n", "ls\n"),
        ("~~~~\n", "~~~\n"),
        ("````\n", "```\n"),
        ("- Run:\n  ```\n", "  ls\n"),
        ("1. ```\n", "   a\n"),
        ("<!--\n", "old\n"),
        ("<!-- a -->\n\n<!-- b\n```\n", "old\n"),
        ("```html\n<!--\n", "old\n"),
        ("<PRE>\n", "old\n"),
        ("<script>\n", "a()\n"),
        ("<style>\n", "a{}\n"),
    ],
)
@pytest.mark.parametrize("budget", [300, 4_000])
def test_an_open_fence_or_comment_does_not_swallow_the_rest(opening, line, budget):
    text = render(pack(material_of("Shop", [document(opening + line * 900)], [], open_findings=1), budget))
    assert len(top_level(text, "heading_open")) == len(re.findall(r"^#", text, re.MULTILINE))


@pytest.mark.parametrize("text", ["<!--\n```\n-->", "Comments start with `<!--`.", "```\n<!--\n```"])
def test_a_file_that_leaves_no_comment_open_is_sent_as_it_is(text):
    assert render(pack(material_of("Shop", [document(text)], []), 200)).endswith(f"\n{text}\n")


def test_the_largest_frame_fits_the_least_budget():
    documents = [document("word " * 1_600, kind) for kind in DocumentKind]
    entries = [entry(number) for number in range(1_000)]
    plan = pack(material_of("🙂" * 100, documents, entries, ["api.md"] * 1_000, 10**9), limits.LEAST_BUDGET)
    assert byte_size(render(plan)) <= 800
    assert len(plan.omitted) == limits.OMITTED_IDS < plan.omitted_count


def test_entries_and_files_show_their_labels_and_marks():
    memory, rules = entry(1, HIGH, organization=True, category=Category.TERMINOLOGY), document("Be brief.")
    marks = {memory.id: Marks((Mark.DISPUTED,)), rules.id: Marks((Mark.OUTDATED,))}
    text = render(pack(material_of("Shop", [rules], [memory], marks=marks), 200))
    assert "- [00000001 term high org, disputed] Title 1\n    A fact.\n" in text
    assert "## Agent instructions, possibly outdated\n" in text


def test_a_note_does_not_repeat_a_title_taken_from_its_content():
    note = entry(1, LOW, learned=True, title="Login is", content="Login is slow.\nWait for it.")
    assert note.bullet() == "- [00000001 project low] Login is slow.\n    Wait for it.\n"


def test_an_empty_project_says_so():
    text = render(pack(material_of("Shop", [document(" \n")], []), 200))
    assert text == "# Briefing: Shop\n\nThis project has no context, instructions or memories yet.\n"


def test_render_follows_the_plan_whatever_the_budget():
    plan = pack(material_of("Shop", [], [entry(number) for number in range(50)]), 300)
    assert render(replace(plan, budget=1)) == render(plan)


def test_a_later_briefing_writes_only_the_marks_that_it_sends(monkeypatch):
    entries = [entry(number) for number in range(500)]
    material = material_of("Shop", [], entries, marks={each.id: Marks((Mark.DISPUTED,)) for each in entries})
    pack(material, 300)
    written, suffix = [], Marks.suffix.fget
    monkeypatch.setattr(Marks, "suffix", property(lambda mark: written.append(mark) or suffix(mark)))
    plan = pack(material, 300)
    assert render(plan).count(", disputed]") == len(written) == len(plan.entries) > 0
