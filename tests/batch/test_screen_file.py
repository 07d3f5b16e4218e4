"""`kyb screen --file`, against a small list."""

import json

import pytest
from typer.testing import CliRunner

from kyb.domain.errors import BadInput
from kyb.screening.entry import Edition, Entry
from kyb.screening.library import install
from kyb.storage.lists import FolderStore
from kyb_cli.main import app_for

LISTED = (
    Entry(id="1", kind="person", names=("DRAVENKO, Tymur Olehovych",), birth_dates=("1970-04-12",)),
    Entry(id="2", kind="company", names=("ORBANTA HOLDING LIMITED",)),
)


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.setenv("KYB_HOME", str(tmp_path))
    monkeypatch.setenv("KYB_SOURCES", "ofac_sdn")
    install(FolderStore(tmp_path / "lists"), "ofac_sdn", Edition(entries=LISTED, published_at=None))

    def screen(text, *flags):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        arguments = ["screen", "--file", str(tmp_path / "in.csv"), "--json", *flags]
        done = CliRunner().invoke(app_for(), arguments)
        if isinstance(done.exception, BadInput):
            raise done.exception
        rows = json.loads(done.stdout)
        assert done.exit_code == any(row["error"] for row in rows)
        return rows, done.stderr

    return screen


def found(rows):
    return [sorted({hit["entry_id"] for hit in row["hits"] if hit["status"] != "discounted"}) for row in rows]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Name,Surname\nTymur,Dravenko", ["1"]),
        ("Last name,First name,Company\nDravenko,Tymur,Acme Ltd", ["1"]),
        ("Name,Company,Kind\nAda Quillon,Orbanta Holding Limited,person", ["2"]),
        ("Name,Company\n,Orbanta Holding Limited", ["2"]),
        ("Supplier\nOrbanta Holding Limited", ["2"]),
        ("Name\nDravenko, Tymur", ["1"]),
        ("Name,DOB\nTymur Dravenko,n/a", ["1"]),
        ("Name,DOB\nTymur Dravenko,12/04/70", ["1"]),
        ("Name,DOB\nAda Quillon; Tymur Dravenko,1990", ["1"]),
        ('Company,UBO\nAcme Ltd,"Tymur\nDravenko"', ["1"]),
        ("Name,Kind\nTymur Dravenko,trustee", ["1"]),
        ("Name,Type,Role\nOrbanta Holding Limited,Company,Director", ["2"]),
        ("Company,Trading As,UBO 1\nAcme Ltd,Quay; Orbanta Holding Limited,Tymur Dravenko", ["1", "2"]),
        ("Name,Surname,Company\nAda,Quillon,Acme Ltd", []),
    ],
)
def test_every_name_in_a_row_is_screened(screen, text, entries):
    assert found(screen(text)[0]) == [entries]


def test_a_row_that_cannot_be_read_keeps_its_place_and_spoils_no_other(screen):
    rows, warnings = screen('name,note\nAcme Ltd,\n,only a note\n",a\n",b\nTymur Dravenko,\n')
    assert [row["line"] for row in rows if row["error"]] == [3, 4, 5]
    assert found(rows) == [[], [], [], [], ["1"]]
    assert "Line 3 was not screened" in warnings


def test_a_file_with_no_readable_row_is_refused(screen):
    with pytest.raises(BadInput, match="no row that can be screened"):
        screen("name,note\n,only a note\n")


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_several_processes_give_what_one_does(screen, monkeypatch):
    text = "name\n" + "".join(f"Firm {n} Ltd\nTymur Dravenko\nOrbanta Holding {n}\n" for n in range(5))
    alone, _ = screen(text)
    monkeypatch.setattr("kyb_cli.screening.NAMES_PER_TASK", 2)
    assert screen(text)[0] == alone
    assert found(alone)[1::3] == [["1"]] * 5
