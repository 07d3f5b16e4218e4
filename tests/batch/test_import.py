"""`kyb import`: the columns that only it reads, and the command on the local stack."""

import csv
import json
from contextlib import nullcontext
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kyb.batch.book import read_book
from kyb.domain.errors import BadInput
from kyb.spreadsheet.table import GivenFile
from kyb_cli.main import app_for
from kyb_local.demo import Listed, Person, World
from tests.batch.test_spreadsheet import saved, workbook
from tests.support.world import inhabit


def read(header, *rows, **options):
    lines = [f"Name,Country,Reference,{header}", *(f"Acme Ltd,GB,a,{row}" for row in rows)]
    return read_book(GivenFile(Path("book.csv"), "\n".join(lines).encode(), **options), {})


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ("Date approved", "21 March 2019", "approved_on", date(2019, 3, 21)),
        ("Customer since", "21.03.2019", "approved_on", date(2019, 3, 21)),
        ("Last KYC review (MM/DD/YYYY)", "04/05/2024", "last_review", date(2024, 4, 5)),
        ("Review due", "2031-04-05 00:00:00", "next_review", date(2031, 4, 5)),
        ("AML risk level", "3 - High risk", "rating", "high"),
        ("Risk", "M", "rating", "medium"),
    ],
)
def test_columns_are_read_as_people_word_them(header, cell, field, value):
    [entry] = read(f"KYC status,{header}", f"Approved,{cell}").entries
    assert (entry.standing.status, getattr(entry.standing, field)) == ("active", value)


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("Status", "Suspended", "“Suspended” could mean more than one thing"),
        ("Status,Approved on", ",", "status: is blank"),
        ("Status,Customer since", "unknown,2020-03-31", "status: is blank"),
        ("Status,Risk rating", "Active,2", "write low, medium or high"),
        ("Status,Risk rating", "Active,Medium-High", "write low, medium or high"),
        ("Status,Next review", "Active,04/05/2027", "--date-order"),
        ("Status,Next review", "Active,2027-05", "not a day"),
        ("Status,Next review", "Active,45123", "year of four digits"),
        ("Status,Next review (DD/MM/YYYY)", "Active,05/21/2027", "read as dmy"),
        ("Status,Last review", "Active,2099-01-13", "in the future"),
        ("Status,Last review,Next review", "Active,2024-01-13,2023-01-13", "before the last"),
        ("Status,Cleared hits", "Active,yes", "a list and an entry"),
        ("Status", "Restricted", "True matches"),
        ("Status,Cleared hits,True matches", "Restricted,uk:8,uk:8 (Bo Birch)", "both cleared and"),
    ],
)
def test_what_is_doubtful_is_a_row_error(header, row, cause):
    assert cause in read(header, row).entries[0].error


def test_a_customers_rows_come_in_together_or_not_at_all():
    header = "Status,UBO,Cleared hits"
    sheet = read(header, "Active,Ada Quillon,un:QDi.1", ',Bo Birch,"OFAC SDN: 7 (Birch, Bo), uk:8"')
    hits = [(it.list, it.entry_id, it.party_name) for it in sheet.entries[0].standing.cleared_hits]
    assert hits == [("un", "QDi.1", None), ("ofac_sdn", "7", "Birch, Bo"), ("uk", "8", None)]
    for second in ("Closed,Bo Birch,", "Active,#REF!,"):
        assert all(entry.error for entry in read(header, "Active,Ada Quillon,", second).entries)


def test_a_rating_under_an_unknown_header_is_not_passed_over():
    with pytest.raises(BadInput, match="Risk rating"):
        read("Status,Inherent risk", "Active,High")
    sheet = read("Status,Inherent risk", "Active,High", copy_only=["Inherent risk"])
    assert "no column “Risk rating”" in sheet.warnings[0]


@pytest.mark.parametrize(
    ("header", "cell", "harmless", "meant"),
    [
        ("Client state", "Terminated", "Bavaria", "Status"),
        ("Onboarding decision", "Declined", "Approved", "Status"),
        ("CRA", "High", "M", "Risk rating"),
    ],
)
def test_a_status_or_rating_is_known_by_its_cells(header, cell, harmless, meant):
    with pytest.raises(BadInput, match=f"head it as “{meant}”"):
        read(f"Customer since,{header}", f"2020-03-31,{cell}")
    assert read(f"Customer since,{header}", f"2020-03-31,{harmless}").entries[0].standing.status == "active"


@pytest.mark.parametrize(
    ("header", "cell", "harmless", "overruled"),
    [
        ("Risk override", "High", "Low", "Risk rating"),
        ("Risk override", "Y", "N", "Risk rating"),
        ("Final risk", "3 - H", "M", "Risk rating"),
        ("High risk?", "TRUE", "FALSE", "Risk rating"),
        ("PEP", "Yes", "No", "Risk rating"),
        ("PEP status", "Domestic", "Non-PEP", "Risk rating"),
        ("PEP check", "Match", "Passed", "Risk rating"),
        ("Adverse media", "Yes", "None identified", "Risk rating"),
        ("EDD required", "Y", "Not required", "Risk rating"),
        ("Due diligence", "EDD", "CDD", "Risk rating"),
        ("Comments", "Account frozen by court order", "Frozen peas by the ton", "Status"),
        ("Blocked", "Yes", "No", "Status"),
        ("is_frozen", "1", "0", "Status"),
        ("Blocked on", "2024-03-01", "n/a", "Status"),
        ("Do not trade", "x", "", "Status"),
        ("Active", "No", "Yes", "Status"),
        ("Status override", "Closed", "Active", "Status"),
        ("Compliance", "Account suspended", "Frozen food", "Status"),
        ("Decision", "Declined", "Approved", "Status"),
    ],
)
def test_a_second_column_that_may_overrule_the_first_is_not_passed_over(header, cell, harmless, overruled):
    headers = f"Status,Risk rating,{header}"
    with pytest.raises(BadInput, match=f"may overrule the column “{overruled}”"):
        read(headers, f"Active,Medium,{cell}")
    assert read(headers, f"Active,Medium,{harmless}").entries[0].standing
    assert read(headers, f"Rejected,High,{cell}").entries[0].standing
    assert read(headers, f"Active,Medium,{cell}", copy_only=[header]).entries[0].standing


def test_columns_about_other_things_overrule_nothing():
    sheet = read("Status,Risk rating,Priority,Last ticket,Newsletter", "Active,Low,High,Closed,No")
    assert sheet.entries[0].standing.status == "active"


def test_a_review_under_an_unknown_header_is_not_passed_over():
    with pytest.raises(BadInput, match="Next review"):
        read("Status,KYC expiry", "Active,2025-03-31")


BOOK = """Reference,Name,Country,Director,Status,Risk rating,Next review,Cleared hits,Documents
a,Orvale GmbH,DE,Bo Kessimer,Active,High,2026-03-21,ofac_sdn:{entry},papers\\extract.txt
b,Tarn GmbH,DE,Bo Kessimer,Active,Low,,,
c,Quay GmbH,DE,,Active,Low,,,../private.txt
"""


def test_a_book_is_tried_moved_in_and_left_alone_the_second_time(stack, tmp_path, monkeypatch, kyb):
    monkeypatch.setattr("kyb_cli.connection.connect", lambda *_, **__: nullcontext(stack.client))
    (tmp_path / "book/papers").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "book")
    for file in ("papers/extract.txt", "../private.txt"):
        Path(file).write_text("An extract from the register.")

    def run(*flags):
        arguments = ["import", "book.csv", "--json", *flags]
        return json.loads(CliRunner().invoke(app_for(), arguments, catch_exceptions=False).stdout)

    with inhabit(stack, World([], listed=[Listed(Person("Bo Kessimer", born=None))])):
        screened = stack.client.post("/v1/screenings", name="Bo Kessimer")
        Path("book.csv").write_text(BOOK.format(entry=screened["hits"][0]["entry_id"]))
        assert (run("--dry-run")["runs"], list(stack.client.customers())) == (2, [])
        done = run("--out", "out.csv")
        before = stack.client.customer("a")
        again = run()

    assert (done["cases"], [error["line"] for error in done["errors"]]) == (1, [4])
    with Path("out.csv").open(encoding="utf-8") as file:
        rows = [(row["Reference"], row["review_required"]) for row in csv.DictReader(file)]
    assert rows == [("b", "true"), ("c", "true"), ("a", "false")]
    assert [document.name for document in before.documents] == ["extract.txt"]
    assert (again["runs"], again["reused"], stack.client.customer("a")) == (0, 2, before)
    Path("a.zip").write_bytes(stack.client.export_customer("a", "bundle")[1])
    assert kyb("verify", "a.zip", "--recompute").code == 0


@pytest.mark.parametrize(
    ("title", "rows", "is_refused"),
    [
        ("UBOs", [["Reference", "UBO Name", "%"], ["a", "Ada Quillon", 100]], True),
        ("Leavers", [["Name", "Country"], ["Orvale Ltd", "GB"]], True),
        ("Directors", [["a", "Ada Quillon"]], True),
        ("Lookups", [["Rating", "Country"], ["High Risk", "United Kingdom"]], False),
        (
            "Help",
            [["Column", "Meaning"], ["Name", "As registered"], ["Country", "A code"], ["Status"]],
            False,
        ),
    ],
)
def test_another_sheet_of_names_refuses_the_workbook(title, rows, is_refused):
    customers = [["Reference", "Name", "Country", "Status"], ["a", "Acme Ltd", "GB", "Active"]]
    content = saved(workbook(Customers=customers, **{title: rows}))
    with pytest.raises(BadInput, match=f"sheet “{title}”") if is_refused else nullcontext():
        read_book(GivenFile(Path("book.xlsx"), content), {})
    assert len(read_book(GivenFile(Path("book.xlsx"), content, copy_only=[title]), {}).entries) == 1


@pytest.mark.parametrize(
    ("next_review", "counts_from"), [("2099-01-01", date(2024, 3, 1)), ("2031-06-30", None)]
)
def test_a_next_review_that_means_never_does_not_hide_the_approval(next_review, counts_from):
    [entry] = read("Approved on,Next review", f"2024-03-01,{next_review}").entries
    assert entry.standing.reviewed_on(date(2027, 1, 2)) == counts_from
