import pytest

from memory.formats.documents.pdf import convert
from tests.formats.documents.files import page, pdf

FEES = [["Plan", "Seats", "Fee"], ["Free", "", "0"], ["Team", "10", ""], ["", "50", "90"]]
FEES_TABLE = "| Plan | Seats | Fee |\n| --- | --- | --- |\n| Free |  | 0 |\n| Team | 10 |  |\n|  | 50 | 90 |"


def at(x, y, text, size=10, font="F1"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def cells(rows, xs, by_column=False):
    places = [(x, 700 - 16 * n, text) for n, row in enumerate(rows) for x, text in zip(xs, row, strict=True)]
    return "".join(at(*place) for place in (sorted(places) if by_column else places) if place[2])


def grid(xs, ys):
    uprights = [f"{x} {ys[0]} m {x} {ys[-1]} l S " for x in xs]
    return "".join(uprights + [f"{xs[0]} {y} m {xs[-1]} {y} l S " for y in ys])


def read(*pages, **options):
    markdown, warnings = convert("a.pdf", pdf(*pages, **options))
    assert not warnings
    return markdown


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize("rules", ["", grid([45, 145, 245, 345], [712, 696, 680, 664, 648])], ids=bool)
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 800 0 cm "], ids=["upright", "sideways"])
def test_a_table_is_read_row_by_row_with_its_empty_cells(by_column, rules, turn):
    table = rules + cells(FEES, [50, 150, 250], by_column)
    content = turn + at(50, 740, "Our fees:") + table + at(50, 600, "Tax is added.")
    assert read(content) == f"Our fees:\n\n{FEES_TABLE}\n\nTax is added."


@pytest.mark.parametrize(
    "content",
    [
        grid([49, 56, 63], [712, 696, 680, 664]) + cells(["12", "00", "34"], [50, 56.3]),
        "BT /F1 10 Tf 16 TL 6 Tc 50 700 Td (12) ' (00) ' (34) ' ET",
        cells(["12", "00", "34"], [50, 60.5]),
    ],
    ids=["ruled", "letter-spaced", "unruled"],
)
def test_close_cells_stay_apart(content):
    assert read(content) == "| 1 | 2 |\n| --- | --- |\n| 0 | 0 |\n| 3 | 4 |"


@pytest.mark.parametrize("step", [1, -1], ids=["downwards", "upwards"])
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 800 0 cm "], ids=["upright", "sideways"])
def test_a_cell_of_one_character_stays_in_its_row(step, turn):
    rows = [["Region", "Q1", "Q2"], ["North", "0", "ok"], ["South", "12", "x"], ["West", "7", "0"]]
    numbered = list(enumerate(rows))[::step]
    content = "".join(at(60 + 50 * c, 700 - 16 * n, row[c]) for c in range(3) for n, row in numbered)
    expected = [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * 3, *rows[1:]]]
    assert read(turn + content).splitlines() == expected


def test_a_label_that_runs_up_the_margin_stays_whole():
    label = "BT /F1 10 Tf 0 1 -1 0 20 300 Tm (WM WM draft) Tj ET"
    assert "WM WM draft" in read(at(50, 700, "A refund takes five working days.") + label)


def test_a_ruled_cell_may_have_several_lines():
    rows = [["Code", "Meaning"], ["a|b", "The card was"], ["", "Declined"]]
    content = grid([45, 145, 345], [712, 696, 660]) + cells(rows, [50, 150])
    assert read(content) == "| Code | Meaning |\n| --- | --- |\n| a\\|b | The card was Declined |"


def test_a_word_that_spills_over_its_cell_stays_whole():
    content = grid([45, 90, 245], [712, 696, 680]) + cells(
        [["Name", "Size"], ["Subscription", "4"]], [50, 150]
    )
    assert read(content) == "| Name | Size |\n| --- | --- |\n| Subscription | 4 |"


def test_justified_text_is_no_table():
    words = [
        (50, 700, "It"),
        (75, 700, "is"),
        (100, 700, "so"),
        (50, 688, "as"),
        (79, 688, "we"),
        (106, 688, "say"),
    ]
    assert read("".join(at(*word) for word in words)) == "It is so\nas we say"


def test_lists_and_columns_of_prose_are_no_tables():
    steps = cells([["1.", "Pack"], ["2.", "Send"], ["3.", "Wait"]], [50, 80])
    assert read(steps) == "1. Pack\n\n2. Send\n\n3. Wait"
    left, right = "the left column goes on and on here", "the right column goes on and on too"
    columns = "".join(at(x, y, text) for x, text in [(50, left), (300, right)] for y in (700, 688, 676))
    assert read(columns) == "\n".join([left] * 3) + "\n\n" + "\n".join([right] * 3)


def test_a_table_with_no_clear_columns_is_named():
    rows = [at(x + 22 * n, 700 - 14 * n, "Amount") for n in range(4) for x in (50, 100, 150)]
    markdown, [warning] = convert("a.pdf", pdf(page("Fine"), "".join(rows)))
    assert markdown.count("Amount") == 12
    assert "columns were not told apart. Pages: 2." in warning


def test_characters_with_no_text_are_named():
    _, [warning] = convert("a.pdf", pdf(page("Fine"), page("Fee: X"), glyphs={"X": "\ufffd"}))
    assert "could not be read. Pages: 2." in warning


@pytest.mark.parametrize("scaled", [False, True])
def test_headings_come_from_the_size_of_the_type_and_paragraphs_from_gaps(scaled):
    lines = [(740, "Refunds", 20), (710, "Cards", 14), (690, "A refund takes", 10), (678, "five days.", 10)]
    lines += [(656, "Keep the receipt.", 10), (630, "Cash", 14), (610, "Ask at the till.", 10)]
    content = "".join(
        f"BT /F1 1 Tf {size} 0 0 {size} 50 {y} Tm ({text}) Tj ET " if scaled else at(50, y, text, size)
        for y, text, size in lines
    )
    assert read(content) == (
        "# Refunds\n\n## Cards\n\nA refund takes\nfive days.\n\n"
        "Keep the receipt.\n\n## Cash\n\nAsk at the till."
    )


@pytest.mark.parametrize(("number", "raised"), [("10", "6"), ("2.08", "12"), ("10", "-3"), ("2", "n")])
def test_raised_digits_do_not_join_their_number(number, raised):
    content = (
        f"BT /F1 10 Tf 50 700 Td (Up to {number}) Tj /F1 7 Tf 4 Ts ({raised}) Tj /F1 10 Tf 0 Ts ( rows) Tj ET"
    )
    assert read(content) == f"Up to {number}^{raised} rows"


def test_an_indent_starts_a_paragraph():
    content = at(50, 700, "A refund takes") + at(50, 688, "five days.") + at(65, 676, "Keep the receipt.")
    assert read(content) == "A refund takes\nfive days.\n\nKeep the receipt."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Send X-Order-", "Token now", "Send X-Order-Token now"),
        ("Send Content-", "Type now", "Send Content-Type now"),
        ("Send x-request-", "id now", "Send x-request-id now"),
        ("Use SHA-", "256 now", "Use SHA-256 now"),
        ("An e-", "mail came", "An e-mail came"),
        ("Be read-only, and read-", "only again", "Be read-only, and read-only again"),
        ("The autho-", "rity says", "The authority says"),
        ("NO WAR-", "RANTY GIVEN", "NO WARRANTY GIVEN"),
        ("JavaScript is Java-", "Script here", "JavaScript is JavaScript here"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_if_it_is_part_of_the_word(first, second, expected):
    assert read(page(first, second)) == expected


@pytest.mark.parametrize("ligatures", [{"L": "لا", "H": "لإ"}, {"L": "\ufefc", "H": "\ufef9"}])
@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("mLsla", "السلام"),
        ("mLsa 30 L", "لا 30 اسلام"),
        ("mLsHa API mLs", "سلام API الإسلام"),
        ("Order mLs now, in turn.", "Order سلام now, in turn."),
    ],
)
def test_arabic_ligatures_keep_their_letters_in_order(ligatures, drawn, expected):
    assert read(page(drawn), glyphs={"a": "ا", "l": "ل", "s": "س", "m": "م", **ligatures}) == expected


@pytest.mark.parametrize("drawn", [r"\(mLs\) L", r"\)mLs\( L"])
def test_brackets_in_arabic_open_before_they_close(drawn):
    assert read(page(drawn), glyphs={"s": "س", "m": "م", "L": "لا"}) == "لا (سلام)"


def test_rows_that_are_ruled_off_in_groups_stay_rows():
    rows = [["Depot", "Parcels"], *([f"Depot {name}", f"1,{n}00"] for n, name in enumerate("ABCDEFGH"))]
    content = grid([45, 145, 245], [712, 696, 664, 632, 600, 568]) + cells(rows, [50, 150])
    assert read(content).splitlines()[2:] == [f"| {name} | {count} |" for name, count in rows[1:]]


@pytest.mark.parametrize(("rise", "size", "joint"), [(0, 10, ""), (4, 7, "^"), (-2, 7, " ")])
def test_a_number_that_is_drawn_in_parts_stays_whole(rise, size, joint):
    """On a tall, narrow page of figures PDFium takes the text to run downwards."""
    lines = [(700 - 10 * n, f"{n:02}") for n in range(60)]
    content = "".join(at(50, y, text[0]) + at(55.56, y + rise, text[1], size) for y, text in lines)
    assert read(content).splitlines() == [joint.join(text) for _, text in lines]


@pytest.mark.parametrize("by_spaces", [False, True])
def test_code_keeps_its_indentation(by_spaces):
    code = ["pool:", "  size: 5", "", "  # in seconds", "  waits:", "    - 30", "debug: false"]
    content = at(50, 720, "Set it up like this, and then restart:") + at(50, 590, "That is all.")
    drawn = "".join(
        at(50, 700 - 12 * n, line, font="Code")
        if by_spaces
        else at(50 + 6 * (len(line) - len(line.lstrip())), 700 - 12 * n, line.lstrip(), font="Code")
        for n, line in enumerate(code)
    )
    assert "\n".join(["```", *code, "```"]) in read(content + drawn)


def test_typewritten_prose_is_no_code():
    lines = ["Every refund is checked by the autho-", "rity that gave the card to its holder."]
    content = "".join(at(50, 700 - 12 * n, line, font="Code") for n, line in enumerate(lines))
    assert read(content) == "Every refund is checked by the authority that gave the card to its holder."


@pytest.mark.parametrize("gap", [12, 24])
@pytest.mark.parametrize(("bold", "mark"), [("Cards", "## "), ("2. Cash", "## "), ("Never retry.", "")])
def test_a_short_bold_line_is_a_heading_unless_it_is_a_sentence(bold, mark, gap):
    text = "A refund takes five working days from the request."
    content = at(50, 740, "Refunds", 20) + at(50, 700, bold, font="Bold") + at(50, 700 - gap, text)
    assert read(content) == f"# Refunds\n\n{mark}{bold}\n\n{text}"


def test_a_page_header_or_footer_is_kept_once():
    pages = [
        at(50, 760, "Acme, internal") + at(50, 400, "Sign here.") + at(50, 30, f"Page {n} of 4")
        for n in range(1, 5)
    ]
    assert read(*pages).split("\n\n") == ["Acme, internal", "Sign here.", "Page 1 of 4", *["Sign here."] * 3]


def test_titles_and_totals_at_the_edge_of_each_page_stay():
    pages = [
        at(50, 760, f"Step {n}", 18) + at(50, 400, "Count the parcels.") + at(50, 30, f"Total: {n * 7}")
        for n in range(1, 5)
    ]
    assert read(*pages) == "\n\n".join(
        f"# Step {n}\n\nCount the parcels.\n\nTotal: {n * 7}" for n in range(1, 5)
    )


def test_a_wrapped_label_beside_two_figures_is_one_row():
    rows = [["Cause", "Cases"], ["Lost", "4"], ["Late", "9"], ["Sent to the", "120"], ["wrong depot", "15%"]]
    content = grid([45, 145, 245], [712, 696, 680, 664, 632]) + cells(rows, [50, 150])
    assert read(content).splitlines()[-1] == "| Sent to the wrong depot | 120 15% |"


def test_words_bullets_are_bullets():
    assert read(page("X Pack", "Y Send"), glyphs={"X": "\uf0b7", "Y": "\uf0a7"}) == "• Pack\n• Send"
