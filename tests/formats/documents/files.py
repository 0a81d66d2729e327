"""Small PDF and DOCX files, written by hand."""

from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


def page(*lines):
    return "BT /F1 9 Tf 12 TL 40 780 Td " + " ".join(f"({line}) '" for line in lines) + " ET"


def pdf(*pages, bookmark="", encrypted=False, glyphs=None):
    """`bookmark` points to the first page. `glyphs` has the text that each letter drawn stands for."""
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    unicode = f"/ToUnicode {6 + 2 * len(pages)} 0 R " if glyphs else ""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont "
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {'/Outlines 3 0 R' if bookmark else ''} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] >>",
        "<< /Type /Outlines /First 4 0 R /Last 4 0 R >>",
        f"<< /Title ({bookmark}) /Parent 3 0 R /Dest [6 0 R /Fit] >>",
        f"<< /Font << /F1 {font}/Helvetica {unicode}>> /Bold {font}/Helvetica-Bold >> "
        f"/Code {font}/Courier >> >> >>",
    ]
    for content in pages:
        objects.append(f"<< /Type /Page /Parent 2 0 R /Resources 5 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    if glyphs:
        pairs = " ".join(
            f"<{ord(key):02x}> <{text.encode('utf-16-be').hex()}>" for key, text in glyphs.items()
        )
        cmap = f"begincmap {len(glyphs)} beginbfchar {pairs} endbfchar endcmap"
        objects.append(f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream")
    body, offsets = "%PDF-1.4\n", ""
    for number, text in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(objects) + 1
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>" * encrypted
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<< /Size {size} /Root 1 0 R {lock} >>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode()


def paragraph(text, style=""):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def archive(parts):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


def docx(*blocks, **parts):
    """`parts` are such as `styles` and `numbering`."""
    base = "http://schemas.openxmlformats.org"
    names = (
        f'xmlns:w="{base}/wordprocessingml/2006/main" xmlns:m="{base}/officeDocument/2006/math" '
        f'xmlns:c="{base}/drawingml/2006/chart" '
        'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
    )
    parts["document"] = f"<w:body>{''.join(blocks)}</w:body>"
    return archive({f"word/{part}.xml": f"<w:{part} {names}>{xml}</w:{part}>" for part, xml in parts.items()})
