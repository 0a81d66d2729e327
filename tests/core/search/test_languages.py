import unicodedata
from importlib import import_module

import pytest
from django.apps import apps

from memory.common.refusals import Invalid
from memory.core import settings
from memory.core.files import knowledge
from memory.core.memories import notes
from memory.core.recall.serving import compose_recall
from memory.core.search.literal import matching, matching_or_named
from memory.core.search.results import search
from memory.core.search.scoring import score_texts
from memory.core.search.words.excerpts import highlights
from memory.core.search.words.terms import parse
from memory.models import Memory, Scope
from tests.core.search.test_words import found
from tests.core.transfer.helpers import bring, exported, sample
from tests.factories import add_memory

PLAIN = [
    ("wroclaw", "Wrocław"),
    ("lodz", "ŁÓDŹ"),
    ("dang", "Đăng"),
    ("coeur", "cœur"),
    ("cœur", "coeur"),
    ("tromso", "Tromsø"),
    ("kirmizi", "kırmızı"),
    ("encyclopaedia", "Encyclopædia"),
    ("जरूर", "ज़रूर"),
    ("كتب", "كَتَبَ"),
    ("ශ්රී", "ශ්\u200dරී"),
]
INFLECTED = [
    ("german", "Vertrag", "Verträgen"),
    ("german", "Häuser", "Haus"),
    ("french", "cheval", "chevaux"),
    ("french", "rembourser", "remboursées"),
    ("french", "deployees", "déployer"),
    ("spanish", "facturación", "facturar"),
    ("spanish", "pagar", "pagaríamos"),
    ("russian", "заказ", "заказами"),
    ("russian", "новая", "новый"),
]


def marked(text, query):
    return [piece for piece, matched in highlights(text, query) if matched]


def recalled(actor, scope, prompt):
    """Each memory's title, with the words that it was sent for."""
    sent = compose_recall(actor, scope, prompt=prompt, seen={}).plan.sent
    return {each.source.title: [each.text[slice(*span)] for span in each.words] for each in sent}


@pytest.mark.parametrize(("typed", "written"), PLAIN)
def test_a_word_is_found_as_a_plain_keyboard_types_it(admin, scope, typed, written):
    memory = add_memory(admin, scope, title="One", content=f"Ask {written} first")
    add_memory(admin, scope, title="Two", content="Something else")
    assert found(admin, scope, typed) == ["One"]
    assert not search(admin, scope, typed).spellings
    assert list(recalled(admin, scope, typed)) == ["One"]
    assert marked(memory.content, parse(typed)) == [written]
    assert list(matching(scope.memories.all(), typed)) == [memory]


def test_the_migration_folds_stored_texts_again(admin, scope):
    memory = add_memory(admin, scope, title="Wrocław", content="कर्म")
    Memory.objects.update(folded="wrocław\nकरम")
    import_module("memory.migrations.0016_languages").fold_again(apps, None)
    for typed in ("wroclaw", "Wrocław", "कर्म"):
        assert list(matching(scope.memories.all(), typed)) == [memory]


@pytest.mark.parametrize(
    ("word", "others"),
    [
        ("दिन", "दान दीन नदी दिनांक दिनकर मदिन"),
        ("कर्म", "करम कम"),
        ("দিন", "দান নদী"),
        ("பல்", "பல பால் புலி"),
        ("పైన", "పెన పని"),
    ],
)
def test_vowel_signs_are_part_of_a_word(admin, scope, word, others):
    add_memory(admin, scope, title="With", content=f"One more {word}।")
    add_memory(admin, scope, title="Without", content=others)
    knowledge.write_file(admin, scope, "api.md", content=others)
    for query in (word, f"{word}।", f'"{word}"', unicodedata.normalize("NFD", word)):
        assert found(admin, scope, query) == ["With"]
        assert marked(f"{others} {word}।", parse(query)) == [word]
    assert recalled(admin, scope, word) == {"With": [word]}
    assert parse(word).literals == []
    assert [memory.title for memory in matching_or_named(scope.memories.all(), word)] == ["With"]


@pytest.mark.parametrize(
    ("word", "text", "other"),
    [("ดู", "ไปดูหนัง", "ดีมาก"), ("ភាសា", "រៀនភាសាខ្មែរ", "សួស្តី"), ("စာအုပ်", "ဒီစာအုပ်ကို", "ရေ")],
)
def test_a_word_with_vowel_signs_is_found_in_text_without_spaces(admin, scope, word, text, other):
    add_memory(admin, scope, title="With", content=text)
    add_memory(admin, scope, title="Without", content=other)
    assert found(admin, scope, word) == ["With"]


@pytest.mark.parametrize(("language", "typed", "written"), INFLECTED)
def test_a_language_finds_other_inflections(admin, agent, scope, org_scope, language, typed, written):
    add_memory(admin, scope, title="Own", content=f"1 {written}")
    add_memory(admin, org_scope, title="Shared", content=f"2 {written}")
    add_memory(admin, scope, title="Other", content="Something else")
    assert recalled(admin, scope, typed) == {}
    settings.configure(admin, scope, language=language)
    assert recalled(admin, scope, typed) == {"Own": [written], "Shared": [written]}
    notes.remember(agent, scope, title="Note", content=f"3 {written}")
    knowledge.write_file(admin, scope, "api.md", content=f"4 {written}")
    assert set(found(admin, scope, typed)) == {"Own", "Shared", "Note", ("api.md", 1)}
    assert not search(admin, scope, typed).spellings
    wanted = score_texts([scope], typed, None, memories=True, notes_of=None, files=False).wanted
    assert marked(f"1 {written}", wanted) == [written]


def test_a_change_of_language_needs_no_word_to_the_workers(admin, scope, org_scope):
    add_memory(admin, org_scope, title="Shared", content="Заказами занимается склад")
    add_memory(admin, org_scope, title="English", content="We built the signing service")
    for language in ("english", "russian", "german", "russian", "english"):
        Scope.objects.filter(pk=scope.pk).update(language=language)
        scope.refresh_from_db()
        assert found(admin, scope, "заказ") == ["Shared"] * (language == "russian")
        assert found(admin, scope, "build") == found(admin, scope, "signs") == ["English"]
        assert found(admin, org_scope, "заказ") == []


def test_all_forms_weigh_as_one_word(admin, scope):
    settings.configure(admin, scope, language="german")
    for number, word in enumerate(["Vertrag", "Vertrag", "Vertrag", "Verträgen"]):
        add_memory(admin, scope, title=f"N{number}", content=f"{word} {number}")
    hits = search(admin, scope, "Vertrag").hits
    assert len(hits) == 4
    assert len({hit.score for hit in hits}) == 1


def test_an_unknown_language_is_refused(admin, scope):
    with pytest.raises(Invalid, match="english, french, german, russian, spanish"):
        settings.configure(admin, scope, language="klingon")


def test_an_export_sets_the_language_unless_it_has_none(admin, scope):
    settings.configure(admin, scope, language="french")
    french = exported(admin, scope)
    settings.configure(admin, scope, language="german")
    for data, language in ((sample(), "german"), (french, "french")):
        bring(admin, scope, data)
        scope.refresh_from_db()
        assert scope.language == language
