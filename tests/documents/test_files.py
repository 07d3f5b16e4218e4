"""What is read from each kind of file, and what is said of one that cannot be read."""

import io
import zipfile

import docx
import pytest
from PIL import Image

from kyb.documents import files
from kyb.documents.files import read_file
from kyb.documents.formats import office
from kyb.documents.formats import pdf as pdf_format
from kyb.documents.layout import Line, Unread, text_of
from kyb.domain.errors import BadInput, TooLarge
from tests.support.documents import PNG, as_docx, as_xlsx, pdf

LINE = "Jürgen Müller hält 60 % der Anteile."
OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(20)


@pytest.mark.parametrize(
    ("name", "content", "legibility"),
    [
        ("list.pdf", pdf(LINE), "text"),
        ("list.pdf", pdf(LINE, locked=True), "encrypted"),
        ("list.pdf", pdf(LINE)[:150], "damaged"),
        ("list.pdf", b"<html>Not found</html>", "damaged"),
        ("scan.pdf", pdf(), "no_text"),
        ("misnamed.pdf", PNG, "no_text"),
        ("photo.jpg", bytes(range(256)), "damaged"),
        ("misnamed.xlsx", as_docx(LINE), "text"),
        ("cut.docx", as_docx(LINE)[:900], "damaged"),
        ("locked.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("odd.txt", f"{LINE} 👩‍🔬 ✅".encode(), "text"),
        ("long.txt", LINE.encode() * 6_000, "partly_read"),
        *(("list", LINE.encode(code), "text") for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_or_said_to_be_unreadable(name, content, legibility):
    file = read_file(name, content)
    assert file.legibility == legibility
    assert file.text.startswith(LINE) == (legibility in ("text", "partly_read"))


@pytest.mark.parametrize("content", [b"MZ\x90\x00\x03\x00\x00\x00", OLD_OFFICE])
def test_other_kinds_of_file_are_refused(content):
    with pytest.raises(BadInput, match="not a PDF"):
        read_file("owners.doc", content)


def test_a_file_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(files, "TIMEOUT_S", 0.001)
    assert read_file("slow.pdf", pdf(LINE)).legibility == "too_complex"


def test_a_zip_that_swells_is_refused_unopened(monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_MB", 1)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2_000_000))
    with pytest.raises(TooLarge, match="unpacks to more"):
        read_file("owners.docx", content.getvalue())


def shown(found):
    return text_of([line for line in found if isinstance(line, Line)])


@pytest.mark.parametrize(
    "note",
    [
        b"/Subtype/FreeText/DA(/Helv 9 Tf)/Contents(Boris Velikanov)",
        b"/Subtype/Text/Contents(Boris Velikanov)",
        b"/Subtype/Widget/FT/Tx/T(owner)/V(Boris Velikanov)",
    ],
)
def test_what_was_typed_over_a_pdf_is_read(note):
    assert "Boris Velikanov" in shown(pdf_format.read(pdf("Owner:", note=note)))


@pytest.mark.parametrize(("side", "is_unread"), [(60, False), (500, True)])
def test_a_picture_larger_than_a_logo_leaves_its_page_unread(side, is_unread):
    picture = b"q %d 0 0 %d 20 20 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q" % (side, side)
    content = pdf(content=picture + b" BT /F 9 Tf 30 30 Td (Certified copy) Tj ET")
    assert (Unread(1) in list(pdf_format.read(content))) == is_unread


@pytest.mark.parametrize(
    ("width", "bottom", "is_unread"),
    [(250, 600, True), (150, 600, False), (500, 780, False), (500, 20, False)],
    ids=["table", "signature", "letterhead", "footer"],
)
def test_a_low_picture_leaves_its_page_unread_if_it_is_wide_and_among_the_text(width, bottom, is_unread):
    picture = b"q %d 0 0 50 20 %d cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q" % (width, bottom)
    content = pdf(content=picture + b" BT /F 9 Tf 30 700 Td (The members are shown below.) Tj ET")
    assert (Unread(1) in list(pdf_format.read(content))) == is_unread


@pytest.mark.parametrize(("cm", "is_unread"), [((3, 3), False), ((15, 15), True), ((12, 2), True)])
def test_a_word_files_header_and_comments_are_read_and_its_pictures_are_not(cm, is_unread):
    document, picture, content = docx.Document(), io.BytesIO(), io.BytesIO()
    document.add_comment(document.add_paragraph("Holders").runs, "Ask Boris Velikanov")
    document.sections[0].header.paragraphs[0].text = "For Ottmar Lenzkamp"
    Image.new("L", (8, 8)).save(picture, "PNG")
    document.add_picture(picture, *map(docx.shared.Cm, cm))
    document.save(content)
    found = list(office.read_docx(content.getvalue()))
    assert set(shown(found).splitlines()) == {"Holders", "Ask Boris Velikanov", "For Ottmar Lenzkamp"}
    assert (Unread(1) in found) == is_unread


def test_a_workbook_is_read_by_rows():
    assert read_file("a.xlsx", as_xlsx("Ann Lee | | 60")).text == "Sheet\nAnn Lee 60"
