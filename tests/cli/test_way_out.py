"""The book leaves as a spreadsheet, as bundles and as a backup, and a policy is tried on it."""

import csv
import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing

import openpyxl
import pytest

from tests.benchmarks.book import load_book
from tests.support.stack import Stack

SIZE = 6


@pytest.fixture
def book(tmp_path):
    with Stack(tmp_path / "home") as stack:
        load_book(stack, SIZE, name=lambda rng, kind: f"=Quoit {rng.randrange(10**6)} Ltd", review_rate=0.5)
    return tmp_path / "home"


def test_the_spreadsheet_has_every_customer_and_no_formula(kyb, book, tmp_path):
    listed = {each["reference"]: each for each in kyb("customers", "list", "--json").json}
    assert kyb("customers", "export", "--out", tmp_path / "book.csv", "--json").json["customers"] == SIZE
    with (tmp_path / "book.csv").open(encoding="utf-8-sig") as file:
        rows = {row["Reference"]: row for row in csv.DictReader(file)}
    assert rows.keys() == listed.keys()
    for reference, row in rows.items():
        customer = listed[reference]
        assert (row["Name"], row["Status"]) == ("'" + customer["name"], customer["status"])
        assert row["Next review"] == (customer["next_review_on"] or "")
        assert bool(row["Approved on"]) == (customer["status"] == "active")
    kyb("customers", "export", "--out", tmp_path / "book.xlsx")
    names = openpyxl.load_workbook(tmp_path / "book.xlsx").active["B"][1:]
    assert {(cell.value, cell.data_type) for cell in names} == {(it["name"], "s") for it in listed.values()}


def test_a_sample_can_be_drawn_again_from_what_is_on_record(kyb, book, tmp_path):
    exports = kyb("export", "--sample", 2, "--out", tmp_path / "first", "--json").json
    index = json.loads((tmp_path / "first/index.json").read_text())
    seed = index["sample"]["seed"]
    by_hand = sorted(index["drawn_from"], key=lambda it: hashlib.sha256(f"{seed}:{it}".encode()).digest())
    assert ([each["customer_id"] for each in exports], len(by_hand)) == (by_hand[:2], SIZE)
    assert exports[0]["sample"] == {"seed": seed, "size": 2, "of": SIZE}
    assert (
        hashlib.sha256((tmp_path / f"first/{by_hand[0]}.zip").read_bytes()).hexdigest()
        == exports[0]["digest"]
    )
    again = kyb("export", "--sample", 2, "--seed", seed, "--out", tmp_path / "again", "--json").json
    assert [each["customer_id"] for each in again] == by_hand[:2]
    assert len(kyb("export", "--all", "--out", tmp_path / "first", "--json").json) == SIZE
    assert "holds another export" in kyb("export", "--sample", 2, "--out", tmp_path / "first").err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((), "--all or --sample"),
        (("a", "--all"), "--all or --sample"),
        (("--all",), "--out"),
        (("--all", "--seed", "1", "--out", "x"), "--seed goes with --sample"),
    ],
)
def test_an_export_that_is_unclear_is_refused(kyb, arguments, named):
    refused = kyb("export", *arguments)
    assert (refused.code, named in refused.err) == (2, True)


def test_a_backup_holds_the_book_and_the_lists_and_no_unfinished_write(kyb, book, tmp_path, monkeypatch):
    listed, file = kyb("customers", "list", "--json").json, tmp_path / "backup.zip"
    (book / "lists/v1/un").mkdir(parents=True)
    (book / "lists/v1/un/edition.zip").write_text("entries")
    with closing(sqlite3.connect(book / "kyb.sqlite")) as writer:
        writer.execute("DELETE FROM CustomersTable")
        assert kyb("backup", file).code == 0
    assert file.stat().st_mode & 0o077 == 0
    assert "is not empty" in kyb("restore", file).err

    monkeypatch.setenv("KYB_HOME", str(tmp_path / "restored"))
    whole = file.read_bytes()
    (tmp_path / "damaged.zip").write_bytes(whole[:900] + bytes(200) + whole[1100:])
    assert "is damaged" in kyb("restore", tmp_path / "damaged.zip").err
    assert kyb("restore", file).code == 0
    assert kyb("customers", "list", "--json").json == listed
    assert (tmp_path / "restored/lists/v1/un/edition.zip").read_text() == "entries"


def test_a_backup_replaces_no_other_file(kyb, book, tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("notes.txt", "Mine.")
    assert "is not a backup" in kyb("backup", tmp_path / "other.zip").err
    assert "lies in the state folder" in kyb("backup", book / "kyb.sqlite").err


def test_a_preview_names_whom_it_would_change_and_a_bad_file_is_refused(kyb, book, tmp_path):
    file = tmp_path / "policy.toml"
    file.write_text("[reviews]\r\nlow = 1\r\n", encoding="utf-8-sig")
    current = [each for each in kyb("customers", "list", "--json").json if each["next_review_on"]]
    preview = kyb("policy", "preview", file, "--json").json
    assert preview["customers"] == len(current)
    before = {each["reference"]: each["before"]["next_review_on"] for each in preview["changes"]}
    assert before == {each["reference"]: each["next_review_on"] for each in current}
    file.write_text("[reviews]\nlo = 1")
    assert "reviews.lo: unknown field" in kyb("policy", "set", file, "--reason", "Stricter.").err
