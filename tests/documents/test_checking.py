"""A document beside the declared people: what verifies, what is only doubted, and what contradicts."""

import io
from datetime import UTC, datetime

import docx
import openpyxl
import pytest
from openpyxl.styles import Font

from kyb.documents import stored
from kyb.documents.candidates import names_in
from kyb.documents.checking import checked_document
from kyb.documents.formats import office, plain
from kyb.documents.holders import read_holders
from kyb.domain.customer.attachment import TEXT, Attachment
from kyb.domain.customer.reading import Reading
from kyb.domain.customer.state import Customer
from kyb.domain.run.request import DeclaredParty
from tests.documents.test_doubts import ANN, DEED, FEN, HEAD, IN_DEED, LIST, assert_says, doubts

FILE = Attachment(
    document_id="d",
    name="d",
    sha256="0",
    size=1,
    media_type=TEXT,
    legibility="text",
    by="a",
    at=datetime(2026, 1, 1, tzinfo=UTC),
)


@pytest.fixture
def checked(monkeypatch):
    def check(lines, people=(ANN,)):
        lines = list(plain.read(lines) if isinstance(lines, str) else lines)
        contents = stored.Contents(lines, Reading(holders=tuple(read_holders(lines, FEN))))
        monkeypatch.setattr(stored, "load", lambda *_: contents)
        return checked_document(Customer(customer_id="c", name=FEN, country="IE", people=people), FILE)

    return check


@pytest.mark.parametrize(
    ("declared", "rows", "contradicts"),
    [
        ("Ann Lee", "Mrs A Lee | 100%", False),
        ("Ann Lee", "A.M. Lee | 100%", False),
        ("Ann Lee", "Lee, A. | 100%", False),
        ("María García", "María del Carmen García y López | 100%", False),
        ("María García", "Marta del Carmen García y López | 100%", True),
        ("Ann Lee", "B Lee | 100%", True),
        ("Ann Lee", "Amy Lee | 100%", True),
        ("Ann Lee", "A Lee Ltd | 100%", True),
        ("Ann Lee", "A Lee | 80%\nCy Dahl | 20%", True),
    ],
)
def test_another_form_of_a_name_neither_proves_nor_contradicts(checked, declared, rows, contradicts):
    found = checked(f"{HEAD}Name | Share\n{rows}", [ANN | {"name": declared}])
    assert found.objections
    assert found.contradicts == contradicts


@pytest.mark.parametrize("first", ["Ann Lee", "A. B. Lee"])
def test_an_owner_accounts_for_one_holder_only(checked, first):
    people = [ANN | {"pct": 50}, {"name": "Cy Dahl", "pct": 50}]
    assert checked(f"{HEAD}Name | Share\n{first} | 50%\nA Lee | 50%", people).contradicts


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("The company has one subsidiary, Quay Retail Ltd, which it wholly owns.", True),
        ("Its subsidiaries are Quay Retail Ltd and Marrow Dyes GmbH.", True),
        ("Subsidiary: Quay Retail Ltd (100%)", True),
        (f"Quay Retail Ltd is a wholly owned subsidiary of {FEN}.", True),
        (f"{FEN} holds 100% of the shares in Quay Retail Ltd.", True),
        ("The company is a subsidiary of Quay Retail Ltd.", False),
        (f"{FEN} is a wholly owned subsidiary of Quay Retail Ltd.", False),
        ("The company has one subsidiary, Quay Retail Ltd, which holds 60% of the votes.", False),
        ("The company has one subsidiary, Quay Retail Ltd, in Tehran, Iran.", False),
    ],
)
def test_a_subsidiary_is_no_owner(checked, text, passes):
    found = checked(HEAD + LIST + text)
    assert (not found.objections and not found.contradicts) == passes


def workbook(rows, mark):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ([HEAD], [], ["Name", "Shares"], *rows):
        book.active.append(row)
    book.active.cell(book.active.max_row, 1).font = Font(strike=mark == "strike")
    book.active.row_dimensions[book.active.max_row].hidden = mark == "hidden"
    book.save(saved)
    return list(office.read_xlsx(saved.getvalue()))


def word_file(rows, mark):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(HEAD)
    table = document.add_table(0, 2)
    for name, count in (["Name", "Shares"], *rows):
        first, second = table.add_row().cells
        font, second.text = first.paragraphs[0].add_run(name).font, str(count)
    font.strike, font.hidden = mark == "strike", mark == "hidden"
    document.save(saved)
    return list(office.read_docx(saved.getvalue()))


@pytest.mark.parametrize("file", [workbook, word_file])
@pytest.mark.parametrize(
    ("last", "mark", "passes"),
    [
        ("Ann Lee", None, True),
        ("Ann Lee", "strike", False),
        ("Ann Lee", "hidden", False),
        ("Otto Brandvik", "strike", True),
        ("Otto Brandvik", "hidden", False),
    ],
)
def test_a_struck_row_is_a_former_holder_and_a_hidden_one_proves_nothing(checked, file, last, mark, passes):
    lines = file([[name, 100] for name in dict.fromkeys(["Ann Lee", last])], mark)
    assert (not checked(lines).objections) == passes
    assert last in [it.name for it in names_in(lines, []) if it.standing == "name"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("The Marrow No. 2 Settlement", "is headed"),
        ("DEED OF THE MARROW FAMILY TRUST", "is headed"),
        ("The Fen 2019 Trust", "is headed"),
        ("Declaration of Trust", ""),
        ("Deed of Discretionary Settlement", ""),
        ("Deed of Trust\nTHE FEN TRUST", ""),
    ],
)
def test_a_deed_must_not_be_another_trusts(title, expected):
    people = [{"name": name, "roles": [it]} for name, it in IN_DEED.items()]
    found = doubts(DEED.replace("The Fen Trust", title), people, "The Fen Trust", entity_kind="trust")
    assert_says(found, expected)


@pytest.mark.parametrize(
    ("rows", "passes"),
    [
        ("Ann Lee | 6\nCy Dahl | 4", True),
        ("Ann Lee | 6\nCy Dahl | 4\n | 10", True),
        ("Ann Lee | 6\nCy Dahl | 4\n | 990", False),
        ("Ann Lee | 6\n | 990\nCy Dahl | 4", False),
        (" | 990\nAnn Lee | 6\nCy Dahl | 4", False),
        ("Ann Lee | 6\nCy Dahl | 4\n████ | 990", False),
    ],
)
def test_counts_are_not_the_whole_beside_a_blanked_name(checked, rows, passes):
    people = [ANN | {"pct": 60}, {"name": "Cy Dahl", "pct": 40}]
    assert (not checked(f"{HEAD}Name | Shares\n{rows}", people).objections) == passes


@pytest.mark.parametrize(
    ("body", "person"),
    [
        ("Stadt Fenburg", "Anna van de Stadt"),
        ("ТОО Алтын Дала", "Too Wei Ming"),
        ("Al Noor Est.", "Jan van Est"),
        ("Non-resident individual", "Non Evans"),
    ],
)
def test_a_body_or_a_placeholder_is_no_person(checked, body, person):
    holders = checked(f"{HEAD}Name | Share\n{body} | 60%\n{person} | 40%").holders
    assert [it.name for it in holders if it.kind == "person"] == [person]
    assert [DeclaredParty(name=it).as_party().kind for it in (body, person)] == ["company", "person"]


@pytest.mark.parametrize(
    ("rows", "is_one_name"),
    [
        (["First name,Dept", "Ali,IT", "Hassan,IT", "Omar,HR"], False),
        (["First name,Dept", "Ali,IT", "Hassan,", "Omar,"], True),
        (["First name,Surname", "Ali,Hassan Omar", "Hassan,Lee", "Omar,Lee"], True),
        (["Name,Address", "Ali,Mill Lane", "Hassan,Cork", "Omar,Ireland"], True),
    ],
)
def test_a_column_of_first_names_is_no_wrapped_name(rows, is_one_name):
    lines = list(plain.read("\n".join("{:<16}{}".format(*row.split(",")) for row in rows)))
    assert ("Ali Hassan Omar" in [it.name for it in names_in(lines, [])]) == is_one_name


def test_a_forms_values_are_joined_beside_a_first_name_label():
    lines = list(plain.read("First name     Ali\nFather         Hassan\nClan           Omar"))
    assert "Ali Hassan Omar" in [it.name for it in names_in(lines, [])]
