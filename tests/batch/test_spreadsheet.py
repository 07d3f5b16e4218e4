import csv
import io
import random
import zipfile
from datetime import date

import openpyxl
import pytest

from kyb.batch.sheet import read_sheet
from kyb.domain.errors import BadInput
from kyb.spreadsheet.table import read_table
from kyb_cli.files import spreadsheet_at

CLEAN = 'name,country,number\n"Żuraw, Orvale Ltd",GB,00445790\nAcme Ltd,GB,\n'
EXPECTED = [("Żuraw, Orvale Ltd", "GB", "00445790"), ("Acme Ltd", "GB", None)]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None, date_order=None, **defaults):
        (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(spreadsheet_at(tmp_path / "in", encoding, date_order), defaults)

    return read


def asked(sheet):
    return [it.error or (it.request.name, it.request.country, it.request.number) for it in sheet.entries]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(",\n"),
        *(f"name{it}country{it}number\nŻuraw, Orvale Ltd{it}GB{it}445790\nAcme Ltd{it}GB\n" for it in ";\t|"),
        "sep=,\n" + CLEAN,
        '"Suppliers" to check, 2026\nCompany,Our Group\n\n' + CLEAN,
        CLEAN.replace("\n", "\n,,\n \n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("Acme", "name,country,number\nAcme"),
        CLEAN.replace(",GB,", " , United Kingdom , "),
        CLEAN.replace("name,country,number", " Company Name *,COUNTRY (ISO code),Reg. No."),
        CLEAN.replace("name,country,number", "Supplier,jurisdiction,company_registration_number"),
        CLEAN.replace("GB,\n", "GB,n/a\n"),
        *(CLEAN.replace("00445790", it) for it in ("445790", "445790.0", "'00445790", '="00445790"')),
    ],
)
def test_a_csv_as_people_save_it_reads_as_the_clean_one(read, content):
    assert asked(read(content)) == EXPECTED


def test_a_workbook_reads_as_the_csv_does(read):
    rows = [["Q3"], [], [None, "Company Name", "Country", "Reg No"], [None, EXPECTED[0][0], "GB", 445790.0]]
    book = workbook(Notes=[["Read me"]], Old=rows, Data=[*rows, [], [None, "Acme Ltd", "uk"]], More=rows)
    book["Old"].sheet_state = "hidden"
    sheet = read(saved(book))
    assert asked(sheet) == EXPECTED
    assert [entry.row.line for entry in sheet.entries] == [4, 6]
    assert "Only the sheet 'Data' is read, and not 'Notes', 'Old', 'More'." in sheet.warnings


def test_a_workbooks_own_cells_read_as_they_are_shown(read):
    book = workbook(Data=[["name", "country", "id", "since"], ["Acme", "GB", 42, date(2024, 2, 1), 1.5]])
    book["Data"]["C2"].number_format = "00000"
    assert read(saved(book)).table.rows[0].cells == ["Acme", "GB", "00042", "2024-02-01", "1.5"]


def test_a_clear_header_wins_over_a_vague_one(read):
    sheet = read("Customer,Legal Name,Country Code,ID\nBob,Acme Ltd,NA,7\n")
    assert asked(sheet) == [("Acme Ltd", "NA", None)]
    assert sheet.requests[0].reference is None


def test_a_default_country_fills_in_and_does_not_override(read):
    assert asked(read("name\nAcme\n", country="uk")) == [("Acme", "GB", None)]
    assert [it.country for it in read("name,country\nA,FR\nB,\n", country="uk").requests] == ["FR", "GB"]


@pytest.mark.parametrize(
    ("row", "error"),
    [
        (",GB,1", "name: is blank"),
        ("#N/A,GB,1", "name: holds a spreadsheet's error"),
        ("Orvale,,1", "country: is blank"),
        ("Orvale,Atlantis,1", "country: is not a known country"),
        ("Orvale,DE,1.23457E+11", "number: a spreadsheet rounded it"),
        ("Orvale,GB,123456789", "number: a UK company number"),
        ("Orvale, Ltd,GB,1", "more cells than the header"),
        ('"Orvale,GB,1', "never closed"),
        ('",GB,1', "ditto mark"),
        ("Orvale,ditto,1", "ditto mark"),
        ("=A1,GB,1", "formula with no saved value"),
    ],
)
def test_a_bad_row_spoils_no_other(read, row, error):
    first, *others = asked(read(CLEAN.replace("number\n", f"number\n{row}\n")))
    assert error in first
    assert others == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("Acme Ltd,GB\n", "no header"),
        ("name,country\n\n", "no rows"),
        ("name,number\nAcme,1\n", "give --country"),
        ("Name,Company Name,Country\nA,B,GB", "both 'Name' and 'Company Name'"),
        ("name,country\nДравенко Тимур,UA".encode("cp1251"), "--encoding"),
        (saved(workbook(Data=[["name"]]))[:900], "not a readable XLSX"),
        ("name,country\n" + "Acme,GB\n" * 10_001, "more than 10,000 rows"),
        ("name,country" + ",x" * 200, "more than 200 columns"),
        ("name,country\n" + "a" * 200_000, "line 2: longer than"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("kyb.spreadsheet.workbook.MAX_UNPACKED_BYTES", 100_000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as made:
        made.writestr("xl/sharedStrings.xml", bytes(100_001))
    with pytest.raises(BadInput, match="unpacks to more than"):
        read(file.getvalue())


@pytest.mark.parametrize("separator", ",;\t|")
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path, separator):
    chance = random.Random(1)
    rows = [["x" + "".join(chance.choices('aż ,;\t|"\n=', k=6)) for _ in range(3)] for _ in range(200)]
    with (tmp_path / "in").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([["a", "name", "b"], *rows])
    table = read_table(spreadsheet_at(tmp_path / "in"), ["name"], max_rows=200)
    assert [(row.cells, row.fault) for row in table.rows] == [(row, None) for row in rows]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_and_named(read, encoding):
    sheet = read("name,country,note\nSociété Marl,FR,£20\n".encode(encoding))
    assert (asked(sheet), sheet.table.encoding) == ([("Société Marl", "FR", None)], encoding)
    assert f"is read as {encoding}" in sheet.warnings[0]


@pytest.mark.parametrize(
    "name",
    ["Crème Hélène SARL", "The £5 Shop – Leeds", "Søren Åby ApS", "Peña García SL", "Weiß & Müller KG"],
)
def test_excels_western_csv_is_read(read, name):
    assert asked(read(f"name;country\r\n{name};FR\r\n".encode("cp1252"))) == [(name, "FR", None)]


@pytest.mark.parametrize(("name", "encoding"), [("Тимур Дравенко", "cp1251"), ("Łąka Żółć", "cp1250")])
def test_one_name_in_another_code_page_refuses_a_long_file(read, name, encoding):
    content = "name,country\n" + "Orvale Metals Ltd,GB\n" * 333 + f"{name},PL\n" + "Acme Ltd,GB\n" * 200
    with pytest.raises(BadInput, match="--encoding"):
        read(content.encode(encoding))
    assert (name, "PL", None) in asked(read(content.encode(encoding), encoding=encoding))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ratko Mladić", "cp1250"),
        ("Jiří Dvořák", "cp1250"),
        ("Işık Doğan", "cp1254"),
        ("Jānis Bērziņš", "cp1257"),
    ],
)
def test_a_name_that_would_pass_for_western_is_shown_and_not_garbled(read, name, encoding):
    with pytest.raises(BadInput, match=f"line 3 has “({name.replace(' ', '|')})” if it is {encoding}"):
        read(f"name,country\nAcme Ltd,GB\n{name},GB\n".encode(encoding))


def test_a_stated_encoding_is_used(read):
    assert asked(read(CLEAN.encode("cp1250"), encoding="cp1250")) == EXPECTED


def test_control_characters_are_removed(read):
    [row] = read("name,country,note\nAcme\0,GB,\x1b[31mred\u202e\n").table.rows
    assert row.cells == ["Acme", "GB", "red"]


def test_a_merged_cell_fills_its_rows(read):
    book = workbook(Data=[["name", "country"], ["Acme", "Jersey"], ["Orvale"], ["Marl"]])
    book["Data"].merge_cells("B2:B3")
    assert [request.country for request in read(saved(book), country="GB").requests] == ["JE", "JE", "GB"]


def test_a_formula_with_no_saved_value_is_an_error_row(read):
    book = workbook(Data=[["name", "country"], ["=Other!A1", "=Other!B1"], ["Acme", "GB"]])
    error, acme = asked(read(saved(book)))
    assert ("formula with no saved value" in error, acme) == (True, ("Acme", "GB", None))
