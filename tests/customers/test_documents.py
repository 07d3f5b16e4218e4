"""What is read from a document, and which declared people are found in it."""

import pytest

from kyb.customers import file_text
from kyb.customers.file_text import read_file
from kyb.domain.customer.mentions import mentions
from kyb.domain.errors import BadInput
from kyb.domain.run.request import DeclaredParty
from tests.support.documents import PNG, pdf

LINE = "Jürgen Müller hält 60 % der Anteile."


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
        ("odd.txt", f"{LINE} 👩‍🔬 ✅".encode(), "text"),
        ("long.txt", LINE.encode() * 10_000, "partly_read"),
        *(("list", LINE.encode(code), "text") for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_or_said_to_be_unreadable(name, content, legibility):
    file = read_file(name, content)
    assert file.legibility == legibility
    assert file.text.startswith(LINE) == (legibility in ("text", "partly_read"))


@pytest.mark.parametrize(
    "content", [b"MZ\x90\x00\x03\x00\x00\x00", b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256))]
)
def test_other_kinds_of_file_are_refused(content):
    with pytest.raises(BadInput, match="not a PDF"):
        read_file("owners.docx", content)


def test_a_pdf_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(file_text, "PDF_TIMEOUT_S", 0.001)
    assert read_file("slow.pdf", pdf(LINE)).legibility == "too_complex"


PEOPLE = [
    DeclaredParty(name="Jürgen Müller", pct=60),
    DeclaredParty(name="Dr. Anna Weiß", pct=40),
]
BOTH = [(True, "found"), (True, "found")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jürgen Müller 60%\nAnna Weiß 40%", BOTH),
        ("MUELLER, Juergen Karl, geb. 01.02.1960: 60,00 %; WEISS, Dr. Anna: 40 Prozent", BOTH),
        ("60% Jurgen Muller and 40% Anna Weiss", BOTH),
        ("Jürgen\nMüller\nHauptstr. 40\n60 %\nAnna Weiß\nBonn\n40 %", BOTH),
        ("Name;Born;Share in %\nMüller;Jürgen;1960-02-01;60\nWeiß;Anna;1970-01-01;40", BOTH),
        ("No Name Percent\n1 Jürgen Müller Hauptstr. 4\nBonn 60 %\n2 Anna Weiß 40 %", BOTH),
        ("Name,Share %\nJürgen Müller,60\nAnna Weiß,40", BOTH),
        ("Jürgen Müller 40%, Anna Weiß 60%", [(True, "differs"), (True, "differs")]),
        ("40% Jürgen Müller, 60% Anna Weiß", [(True, "differs"), (True, "differs")]),
        ("Jürgen Müller 160%\nAnna Weiß, Hauptstr. 40", [(True, "not_found"), (True, "not_found")]),
        ("Jürgen Müller 10%\nOtto Kranz 60%", [(True, "differs"), (False, "not_found")]),
        ("Jürgen Weiß 60%\nAnna Müller 40%", [(False, "not_found"), (False, "not_found")]),
        ("Anna Müller\nJürgen Weiß", [(False, "not_found"), (False, "not_found")]),
        ("Jürgen Müllerschön 60% and Johanna Weiß 40%", [(False, "not_found"), (False, "not_found")]),
    ],
)
def test_names_and_the_shares_beside_them(text, expected):
    assert [(found.name_found, found.share) for found in mentions(PEOPLE, text)] == expected


def test_a_company_is_found_by_its_words_in_order():
    holder = [DeclaredParty(name="Nord Stern Holding GmbH", kind="company")]
    texts = ("NORD-STERN HOLDING G.m.b.H., Kiel", "Stern Nord Holding GmbH")
    assert [mentions(holder, text)[0].name_found for text in texts] == [True, False]
