from django.core.files.uploadedfile import SimpleUploadedFile

from tests.api.client import ok, refused
from tests.formats.documents.files import page, pdf

URL = "/projects/shop/documents"


def test_an_uploaded_pdf_is_read_and_found(api):
    upload = SimpleUploadedFile("policy.pdf", pdf(page("Refunds take five days.")))
    reply = ok(api.upload(URL, file=upload), 201)
    assert (reply["file"]["path"], reply["warnings"]) == ("imported/policy.md", [])
    assert ok(api.get("/projects/shop/files/imported/policy.md"))["file"] == reply["file"]
    [hit] = ok(api.get("/projects/shop/search?q=refund"))["results"]
    assert (hit["path"], hit["text"]) == ("imported/policy.md", "Refunds take five days.")


def test_an_arabic_pdf_is_found_by_a_word_with_a_ligature(api):
    data = pdf(page("mLs"), glyphs={"s": "س", "L": "لا", "m": "م"})
    ok(api.upload(URL, file=SimpleUploadedFile("policy.pdf", data)), 201)
    [hit] = ok(api.get("/projects/shop/search?q=سلام"))["results"]
    assert hit["text"] == "سلام"


def test_a_request_takes_one_readable_file(api):
    assert "file" in refused(api.upload(URL), 400, "invalid")
    assert "one file" in refused(api.upload(URL, "A", "B"), 400, "invalid")
    assert "notes0.md is empty" in refused(api.upload(URL, ""), 400, "invalid")
