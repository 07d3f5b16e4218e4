"""The holders that code reads, in the layouts of layouts.toml, and what a lying model can add to them."""

import random
import tomllib
from pathlib import Path

import pytest

from kyb.documents.files import read_file
from kyb.documents.formats import office, pdf
from kyb.documents.holders import read_holders
from kyb.documents.model_reading import ModelReading
from kyb.documents.pointing import Pointer, checked_holders
from kyb_cli.evaluation.documents import Known, evaluate_documents, grade
from tests.support.document_liar import lies
from tests.support.documents import as_docx, as_pdf, as_xlsx
from tests.support.documents import pdf as pdf_file

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))


def lines_of(text):
    return read_file("list.txt", text.encode()).lines


def known(layout):
    holders = [{"name": name, "pct": pct} for name, pct in layout["holders"].items()]
    return Known(file="", company=layout["company"], holders=holders)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_share_is_right_or_not_given(layout):
    allowed = {"right"} if layout.get("reads") else {"right", "not_read"}
    for lines in (lines_of(layout["text"]), list(pdf.read(as_pdf(layout["text"])))):
        assert grade(read_holders(lines, layout["company"]), known(layout)) in allowed


@pytest.mark.parametrize(("write", "read"), [(as_docx, office.read_docx), (as_xlsx, office.read_xlsx)])
def test_word_and_excel_give_the_same_holders(write, read):
    layout = LAYOUTS["german_split_names"]
    holders = read_holders(list(read(write(layout["text"]))), layout["company"])
    assert grade(holders, known(layout)) == "right"
    assert "12.500" in holders[0].quote
    assert "2.500" in holders[0].quote.partition("…")[2]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_so_does_a_csv_file(delimiter):
    text = "Shareholder|Shares\r\nAnn Lee|60\r\nBo Dahl|40\r\nTotal|100\r\n".replace("|", delimiter)
    assert [(it.name, it.pct) for it in read_holders(lines_of(text), "")] == [
        ("Ann Lee", 60),
        ("Bo Dahl", 40),
    ]


def test_a_first_name_that_wraps_above_its_figures_is_no_part_of_the_heading():
    cells = [
        (10, 800, "No."), (40, 800, "Shareholder"), (104, 800, "Share"),
        (40, 790, "Ann Mariangela"), (10, 785, "1"), (104, 785, "51%"), (40, 780, "Lee"),
        (40, 770, "Danube Grain"), (10, 765, "2"), (104, 765, "49%"), (40, 760, "Holdings Limited"),
    ]  # fmt: skip
    shown = "\n".join(f"BT /F 7 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in cells)
    holders = read_holders(list(pdf.read(pdf_file(content=shown.encode()))), "")
    assert [(it.name, it.pct) for it in holders] == [
        ("Ann Mariangela Lee", 51),
        ("Danube Grain Holdings Limited", 49),
    ]


def test_a_father_and_a_son_are_not_added_up():
    text = "Gesellschafter | geb. | Nennbetrag\nPeter Voss | 1.2.1950 | 300 €\nPeter Voss | 3.4.1982 | 100 €"
    assert [it.pct for it in read_holders(lines_of(text + "\nSumme | | 400 €"), "")] == [75, 25]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_no_lie_puts_a_wrong_share_on_show(layout):
    lines, truth = lines_of(layout["text"]), known(layout)
    by_code = read_holders(lines, truth.company)
    for pointers in lies(lines, truth, random.Random(1), 8):
        shown = ModelReading("", checked_holders(pointers, lines, truth.company)).beside(by_code)
        assert grade(shown, truth) != "wrong_share", pointers


MINUTES = """Minutes of Fen Ltd, which has 400 shares in issue. Present were:
Mr Hugh Osier, in the chair.
He is entered for 300 shares.
Mrs Petra Lund, who took the minutes.
She is entered for 100 shares.
"""


@pytest.mark.parametrize(
    ("pointed", "shown"),
    [
        ([("Hugh Osier", 2, "300"), ("Petra Lund", 4, "100")], [("Hugh Osier", 75), ("Petra Lund", 25)]),
        ([("Hugh Osier", 2, "100"), ("Petra Lund", 4, "300")], [("Hugh Osier", None), ("Petra Lund", None)]),
        ([("Hugh Osier", 2, "300"), ("Ivo Invented", 4, "100")], [("Hugh Osier", None)]),
        ([("Hugh Osier", 2, "300")], [("Hugh Osier", None)]),
        ([("Hugh Osier", 99, "400")], []),
    ],
)
def test_code_checks_where_a_model_points(pointed, shown):
    pointers = [Pointer(name=name, line=line, figures=[figure]) for name, line, figure in pointed]
    assert [(it.name, it.pct) for it in checked_holders(pointers, lines_of(MINUTES), "Fen Ltd")] == shown


def test_a_folder_of_documents_is_scored(tmp_path):
    (tmp_path / "a.txt").write_text("Shareholder | Share\nAnn Lee | 60%\nBo Dahl | 40%")
    row = '{"file": "a.txt", "company": "Fen Ltd", "holders": [{"name": "LEE, Ann", "pct": %d}, {"name": "Bo Dahl", "pct": 40}]}'  # noqa: E501
    (tmp_path / "answers.json").write_text(f"[{row % 60}, {row % 50}]")
    scores = evaluate_documents(tmp_path, {})
    assert [each.by_code for each in scores.documents] == ["right", "wrong_share"]
