from memory.core.recall.pieces import ENOUGH_CHARS, pieces

STEP = "Do what this line says, and check its result before you go on to the next."


def cut(text):
    return [text[slice(*piece.span)] for piece in pieces(text)]


def steps(count):
    return "\n".join(f"{number}. {STEP}" for number in range(1, count + 1))


def test_the_steps_of_a_procedure_stay_together_and_bullets_do_not():
    assert cut(f"{steps(3)}\n\n{steps(2)}\n- {STEP}\n- {STEP}") == [steps(3), steps(2), *[f"- {STEP}"] * 2]


def test_a_long_procedure_is_cut_between_steps():
    parts = cut(steps(20))
    assert "\n".join(parts) == steps(20)
    assert max(map(len, parts)) <= ENOUGH_CHARS


def leads_of(text, words):
    (piece,) = (piece for piece in pieces(text) if words in text[slice(*piece.span)])
    return [text[slice(*span)] for span in piece.leads]


def test_a_piece_comes_with_what_it_depends_on():
    assert leads_of(
        steps(20), "8. Do what this line says, and check its result before you go on to the next.\n9"
    ) == [f"7. {STEP}"]
    nested = "".join(f"\n  - {STEP}" for _ in range(9))
    assert leads_of(f"- On Windows only. {STEP}{nested} Reboot.", "Reboot") == [f"- On Windows only. {STEP}"]
    rows = f"\n| a | {STEP} |" * 9
    assert leads_of(f"| Name | Rule |\n|---|---|{rows}\n| last | one |", "last") == ["| Name | Rule |"]
    assert leads_of(f"{STEP * 5}\n\nIf it is red, stop. {STEP}\n\nOtherwise deploy. {STEP}", "deploy") == [
        f"If it is red, stop. {STEP}"
    ]
    assert leads_of(f"{STEP * 5} Before a release:\n- {STEP}\n- Tag it. {STEP}", "Tag") == [
        "Before a release:"
    ]
