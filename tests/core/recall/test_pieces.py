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
