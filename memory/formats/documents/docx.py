"""DOCX to Markdown, by way of HTML."""

from io import BytesIO
from zipfile import ZipFile

import mammoth

from accounts.refusals import Invalid, TooLarge
from memory.formats.documents import html
from memory.formats.documents.converted import Converted
from memory.rules.limits import DOCX_UNPACKED_BYTES, MIB


def convert(name: str, data: bytes) -> Converted:
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > DOCX_UNPACKED_BYTES:
        raise TooLarge(f"{name} unpacks to more than the limit of {DOCX_UNPACKED_BYTES // MIB} MiB.")
    if not any(part.filename.startswith("word/") for part in parts):
        raise Invalid(f"{name} is not a DOCX, although its name says so: it holds no Word document.")
    result = mammoth.convert_to_html(
        BytesIO(data),
        style_map="p[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    return html.convert(name, f"<body>{result.value}</body>")
