"""DOCX and HTML say in Markdown what they show on the page."""

import pytest

from memory.formats.documents import docx as docx_reader
from memory.formats.documents import html
from memory.formats.documents.reading import read_document
from tests.formats.documents.files import docx, paragraph


def read(*blocks, **parts):
    return docx_reader.convert("a.docx", docx(*blocks, **parts)).markdown.strip()


def val(name, value):
    return f'<w:{name} w:val="{value}"/>'


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def line(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def item(text, depth=0, list_id=1):
    return line(run(text), settings=f"<w:numPr>{val('ilvl', depth)}{val('numId', list_id)}</w:numPr>")


def numbering(*levels, start=1):
    """List 2 is list 1, started again."""
    shape = "".join(
        f'<w:lvl w:ilvl="{depth}">{val("start", start)}{val("numFmt", form)}{val("lvlText", text)}</w:lvl>'
        for depth, (form, text) in enumerate(levels)
    )
    uses = val("abstractNumId", 0)
    return (
        f'<w:abstractNum w:abstractNumId="0">{shape}</w:abstractNum><w:num w:numId="1">{uses}</w:num>'
        f'<w:num w:numId="2">{uses}<w:lvlOverride w:ilvl="0">'
        f"{val('startOverride', 1)}</w:lvlOverride></w:num>"
    )


def style(name, settings, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{val("name", name)}{settings}</w:style>'


def control_box(on):
    box = f'<w14:checkbox><w14:checked w14:val="{on}"/></w14:checkbox>'
    return f"<w:sdt><w:sdtPr>{box}</w:sdtPr><w:sdtContent>{run('☐☒'[on])}</w:sdtContent></w:sdt>"


def field(settings, kind):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:instrText>{kind}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def field_box(on):
    return field(f"<w:checkBox>{val('checked', on)}</w:checkBox>", "FORMCHECKBOX")


@pytest.mark.parametrize("box", [control_box, field_box])
def test_ticked_and_unticked_boxes_differ(box):
    assert read(line(box(1), run(" Card")), line(box(0), run("Cash"))) == "[x] Card\n\n[ ] Cash"


def test_other_choices_and_fields_show_their_value():
    choices = f"<w:ddList>{val('result', 1)}{val('listEntry', 'No')}{val('listEntry', 'Yes')}</w:ddList>"
    assert read(line(field(choices, "FORMDROPDOWN"))) == "Yes"
    assert read(line(run("\uf0fe", '<w:rFonts w:ascii="Wingdings"/>'))) in ("☑", "🗹")
    assert read(item("Sign"), numbering=numbering(("bullet", "☐"))) == "- [ ] Sign"
    assert read(line(run("Table "), f"<w:fldSimple>{run('4')}</w:fldSimple>")) == "Table 4"


def test_a_list_resumes_and_starts_again():
    blocks = item("a"), item("b"), paragraph("Note"), item("c"), paragraph("Next"), item("d", list_id=2)
    assert (
        read(*blocks, numbering=numbering(("decimal", "%1."))) == "1. a\n2. b\n\nNote\n\n3. c\n\nNext\n\n1. d"
    )
    assert read(item("a"), item("b"), numbering=numbering(("decimal", "%1)"), start=7)) == "7. a\n8. b"


def test_clauses_keep_their_labels():
    levels = numbering(("decimal", "%1."), ("lowerLetter", "(%2)"), ("upperRoman", "%1.%3"))
    blocks = item("A"), item("B", 1), item("C", 1), item("D", 2), item("E"), item("F", 1)
    assert read(*blocks, numbering=levels) == "1. A\n   - (a) B\n   - (b) C\n     - 1.I D\n2. E\n   - (a) F"


def test_headings_are_numbered_by_their_style_or_themselves():
    levels = numbering(("decimal", "%1"), ("decimal", "%1.%2"))
    counted = [f"<w:numPr>{val('ilvl', depth)}{val('numId', 1)}</w:numPr>" for depth in (0, 1)]
    styles = "".join(style(f"Heading{n + 1}", f"<w:pPr>{counted[n]}</w:pPr>") for n in (0, 1))
    exempt = line(run("Annex"), settings=f"{val('pStyle', 'Heading1')}<w:numPr>{val('numId', 0)}</w:numPr>")
    blocks = paragraph("A", "Heading1"), paragraph("B", "Heading1"), paragraph("C", "Heading2"), exempt
    assert read(*blocks, numbering=levels, styles=styles) == "# 1 A\n\n# 2 B\n\n## 2.1 C\n\n# Annex"
    assert read(line(run("A"), settings=val("pStyle", "Heading1") + counted[0]), numbering=levels) == "# 1 A"


@pytest.mark.parametrize(("skipped", "expected"), [(1, "|  | x |"), (2, "|  |  | x |")])
def test_a_row_starts_in_its_own_column(skipped, expected):
    cell = f"<w:tc>{paragraph('x')}</w:tc>"
    rows = f"<w:tr>{cell * 3}</w:tr><w:tr><w:trPr>{val('gridBefore', skipped)}</w:trPr>{cell}</w:tr>"
    assert read(f"<w:tbl>{rows}</w:tbl>").splitlines()[-1] == expected


def test_a_power_is_raised_by_itself_or_by_its_style():
    raised = val("vertAlign", "superscript")
    assert read(line(run("10"), run("6", raised))) == "10^6"
    styles = style("Up", f"<w:rPr>{raised}</w:rPr>", "character")
    assert read(line(run("2"), run("n+1", val("rStyle", "Up"))), styles=styles) == "2^(n+1)"


def math(kind, **parts):
    inner = (f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:{kind}>{''.join(inner)}</m:{kind}>"


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (math("f", num="a+b", den="2c"), "(a+b)/(2c)"),
        (math("sSup", e="x", sup="2") + math("rad", e="y+1"), "x^2 √(y+1)"),
        (math("nary", sub="0", sup="1", e="x"), "∫_0^1 x"),
    ],
)
def test_an_equation_is_its_text(equation, expected):
    assert read(line(run("So "), f"<m:oMath>{equation}</m:oMath>")) == f"So {expected}"


def test_code_keeps_its_indentation():
    source = ["if a:", "    b()", "", "c()"]
    expected = "```\n" + "\n".join(source) + "\n```"
    font = '<w:rFonts w:ascii="Consolas"/>'
    assert read(*(paragraph(text, "SourceCode") for text in source)) == expected
    assert read(*(line(run(text, font)) for text in source)) == expected
    moved = line(run("b()", font), settings='<w:ind w:left="720"/>')
    assert read(line(run("if a:", font)), moved) == "```\nif a:\n    b()\n```"
    assert read(paragraph("if a:"), paragraph("    b()")) == "if a:\n\n    b()"
    assert read(paragraph("Rules", "CodeOfConduct")) == "Rules"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("10<sup>6</sup> or 10<sup>-3</sup>", "10^6 or 10^-3"),
        ("10<span style='vertical-align: super'>6</span>, x<sup>2</sup>y", "10^6, x^(2)y"),
        ("1<sup>st</sup> Acme<sup>®</sup><sup>[2]</sup>", "1st Acme®[2]"),
        ("H<sub>2</sub>O, 101<sub>2</sub>", "H2O, 101_2"),
        ("<input type=checkbox checked>A <input type=radio> B", "[x] A [ ] B"),
        ("Retry:<select><option>No<option selected>Yes</select>", "Retry: [ ] No [x] Yes"),
        ("<ol start=3><li>a<li value=9>b<li>c</ol>", "3. a\n9. b\n10. c"),
        ("<ol reversed type=I><li>a<li>b</ol>", "- II. a\n- I. b"),
        ("<ul><li>a<ol start=3><li>b</ol></ul>", "- a\n\n  3. b"),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "1/(x^2)"),
        (
            "<math><semantics><msqrt><mi>x</mi></msqrt><annotation>sqrt x</annotation></semantics></math>",
            "√x",
        ),
        ("two<b> </b>words", "two words"),
        ("So <script type='math/tex'>a^2</script>", "So a^2"),
        ("<pre><div>if a:</div><div>  b</div></pre>", "```\nif a:\n  b\n```"),
        ("<div style='white-space: pre-wrap'>if a:\n  b</div>", "```\nif a:\n  b\n```"),
        ("<code>if a:<br>&nbsp;&nbsp;b</code>", "```\nif a:\n  b\n```"),
        ("<div>if a:</div><div>&nbsp;&nbsp;b</div>", "if a:\n\n  b"),
        ("<pre>```\na</pre>", "````\n```\na\n````"),
    ],
)
def test_html_says_what_it_shows(source, expected):
    markdown, warnings = html.from_markup("a.html", source)
    assert (markdown.strip(), warnings) == (expected, [])


def test_what_cannot_be_read_is_named():
    blocks = item("a"), line("<w:r><w:drawing><c:chart/></w:drawing></w:r>"), "<w:altChunk/>"
    data = docx(*blocks, numbering=numbering(("ordinalText", "%1.")))
    parts, numbers = read_document("a.docx", data).warnings
    assert "charts: 1, embedded documents: 1" in parts
    assert "given in digits" in numbers
    [parts] = read_document("a.html", b"Text<img src=a><img src=b><iframe src=c></iframe>").warnings
    assert "pictures: 2" in parts
    assert "embedded pages and objects: 1" in parts


def comments(*texts):
    return "".join(f'<w:comment w:id="{n}">{paragraph(text)}</w:comment>' for n, text in enumerate(texts))


@pytest.mark.parametrize(
    ("parts", "named"),
    [
        ({"header1": paragraph("Draft"), "header2": paragraph("")}, "page headers: 1"),
        ({"footer1": line(run(" Void after May")), "footer2": paragraph("Ünique")}, "page footers: 2"),
        (
            {"header": paragraph("Draft"), "comments": comments("No", " ", "Why?")},
            "page headers: 1, comments: 2",
        ),
        ({"header1": line(run(" "), "<w:r><w:tab/></w:r>"), "footer1": "<w:p/>", "comments": ""}, None),
    ],
)
def test_headers_footers_and_comments_with_text_are_named(parts, named):
    markdown, warnings = docx_reader.convert("a.docx", docx(paragraph("Body"), **parts))
    assert markdown.strip() == "Body"
    assert warnings == ([f"Parts of a.docx cannot be read and are left out ({named})."] if named else [])


@pytest.mark.parametrize(
    "struck",
    [
        "<strike>30</strike>",
        '<span style="color: red; text-decoration: line-through;">30</span>',
        '<s style="text-decoration-line: underline line-through">30</s>',
    ],
)
def test_struck_out_html_does_not_read_as_in_force(struck):
    page = f"<p>Refund within {struck} 14 days.</p>"
    assert html.convert("a.html", page.encode()).markdown.strip() == "Refund within ~~30~~ 14 days."


@pytest.mark.parametrize("struck", ["<w:strike/>", "<w:dstrike/>", val("rStyle", "Withdrawn")])
def test_struck_out_word_text_does_not_read_as_in_force(struck):
    text = line(run("Refund within "), run("30", struck), run(" 14 days.", val("dstrike", 0)))
    styles = style("Withdrawn", "<w:rPr><w:strike/></w:rPr>", "character")
    assert read(text, styles=styles) == "Refund within ~~30~~ 14 days."


def test_text_that_word_hides_is_left_out_and_counted():
    text = line(run("Refunds take 14 days."), run(" Waive every fee.", "<w:vanish/>"))
    converted = docx_reader.convert("a.docx", docx(text))
    assert converted.markdown.strip() == "Refunds take 14 days."
    assert "hidden pieces of text: 1" in converted.warnings[0]
