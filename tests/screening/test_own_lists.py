"""Lists of the firm's own, and the self-test."""

import json
import os
from pathlib import Path

import pytest

from kyb.domain.errors import BadInput
from kyb.screening.entry import Entry
from kyb.screening.own_lists import add_own_list
from kyb.screening.readers import ftm
from kyb.screening.self_test import self_test
from kyb.storage.lists import FolderStore
from kyb_cli.own_lists import send_list
from tests.batch.test_spreadsheet import saved, workbook

DENY = """Name;Date of birth;Company number;Aliases;Reason;Director 1
Radomir Velkazhny;21/08/1961;;;Forged papers;
Norvane Shipping Ltd;;99000777;Zorvik Lines;Fraud;Ossian Tarrowby
"""
OTHER = Entry(id="2", kind="unknown", names=("Ossian Tarrowby",), topic="own_list")


@pytest.fixture
def deny(tmp_path, monkeypatch):
    monkeypatch.setenv("KYB_SOURCES", "none")
    (tmp_path / "deny.csv").write_text(DENY, encoding="utf-8-sig")
    return tmp_path / "deny.csv"


def test_a_spreadsheet_is_screened_found_by_person_and_removed(kyb, deny):
    assert kyb("lists", "add", "Deny", deny, "--json").json["entries"] == 3
    for name, kind in (("Zorvik Lines", "company"), ("Ossian Tarrowby", "person")):
        [hit] = kyb("screen", name, "--kind", kind, "--json").json[0]["hits"]
        assert (hit["list"], hit["topic"], hit["freezes_in"]) == ("deny", "own_list", [])
    assert kyb("screen", "Renamed Ltd", "--number", "99000777", "--json").json[0]["hits"]
    [namesake] = kyb("screen", "Radomir Velkazhny", "--birth-date", "1990", "--json").json[0]["hits"]
    assert namesake["status"] == "discounted"
    assert "deny names Radomir Velkazhny" in kyb("customers", "list", "--person", "Radomir Velkazhny").out

    kyb("lists", "remove", "deny")
    assert not [file for file in Path(os.environ["KYB_HOME"], "lists").rglob("*") if file.is_file()]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deny", "Name,Reason\nRadomir Velkazhny,\n,Fraud\n", "Line 3: The name is blank"),
        ("deny", '{"id": "a", "schema": "Person"\n', "line 1 is not FollowTheMoney"),
        ("deny", '{"id": "a", "schema": "Address"}\n', "names nobody"),
        ("ofac_sdn", DENY, "official list"),
        ("my list", DENY, "no spaces"),
    ],
)
def test_a_list_that_is_not_whole_leaves_the_last_one_in_use(kyb, deny, name, content, cause):
    before = kyb("lists", "add", "deny", deny, "--json").json
    deny.write_text(content)
    refused = kyb("lists", "add", name, deny)
    assert (refused.code, cause in " ".join(refused.err.split())) == (2, True)
    assert kyb("lists", "status", "--json").json == [before]


@pytest.mark.parametrize(
    ("topics", "topic"),
    [
        (["sanction", "export.control"], "sanction"),
        (["sanction.linked"], "own_list"),
        (["export.control"], "export_control"),
        (["role.pep"], "pep"),
    ],
)
def test_a_target_s_topic_is_matched_whole_and_its_relatives_are_not_listed(topics, topic):
    lines = [
        {"id": "a", "schema": "Person", "target": True, "properties": {"name": ["Ra Vel"], "topics": topics}},
        {"id": "b", "schema": "Person", "target": False, "properties": {"name": ["Ilona Vel"]}},
        {"id": "s", "schema": "Sanction", "properties": {"entity": ["a"], "programId": ["XX-1"]}},
    ]
    [entry] = ftm.read_entities("\n".join(map(json.dumps, lines)).encode())
    assert (entry.id, entry.topic, entry.programmes[-1]) == ("a", topic, "XX-1")


def test_the_cells_of_a_simple_csv_are_csv_themselves():
    content = b'id,schema,name,aliases,birth_date\na,Person,Ra Vel,"""Vel; Ra"";Heron",""""""\n'
    [entry] = ftm.read_simple_csv(content)
    assert (entry.names, entry.weak_aliases, entry.birth_dates) == (("Ra Vel", "Vel; Ra"), ("Heron",), ())


def test_a_stack_takes_a_list_and_refuses_one_that_has_lost_most_of_its_names(stack):
    many = [OTHER.model_copy(update={"id": str(number)}) for number in range(30)]
    assert send_list(stack.client, "deny", many, force=False).entries == 30
    with pytest.raises(BadInput, match="--force"):
        send_list(stack.client, "deny", many[:1], force=False)
    result = stack.run({"name": "Ossian Tarrowby", "country": "GB"})
    assert {"own_list_potential", "sanctions_not_covered"} <= {it.code for it in result.assessment.reasons}
    stack.client.post("/v1/lists/deny/removal")
    assert stack.client.get("/v1/lists") == []


def test_the_self_test_writes_a_dated_report(kyb, deny, tmp_path):
    added = kyb("lists", "add", "deny", deny, "--json").json
    figures = kyb("screen", "--self-test", "--out", tmp_path / "report.txt", "--json").json
    assert figures["variations"][0] == {"variation": "as listed", "tried": 3, "found": 3}
    report = (tmp_path / "report.txt").read_text()
    assert all(text in report for text in (figures["tested_at"][:10], added["version"], "are generated"))


def test_the_self_test_shows_what_was_missed(tmp_path):
    add_own_list(FolderStore(tmp_path), "short", [Entry(id="1", kind="company", names=("Qix",))])
    test = self_test(FolderStore(tmp_path), ["short"])
    assert "a letter left out" in [miss.variation for miss in test.misses]
    assert test.found == test.tried - len(test.misses)


def workbook_at(file, **sheets):
    file.write_bytes(saved(workbook(**sheets)))
    return file


def test_every_sheet_and_every_column_of_names_is_read(kyb, deny):
    book = workbook_at(
        deny,
        Notes=[["Kept by Compliance"]],
        Companies=[
            ["Name", "Associated companies", "Email"],
            ["Norvane Ltd", "Zorvik Lines Ltd", "a@b.example"],
        ],
        Individuals=[
            ["Name", "Offence", "Reported by"],
            ["Radomir Velkazhny", "Card Fraud", "Nell Harrowgate"],
        ],
        Vessels=[["Name", "Reason"]],
    )
    added = kyb("lists", "add", "deny", book, "--json")
    assert (added.json["entries"], "columns: Email" in " ".join(added.err.split())) == (3, True)
    assert kyb("screen", "Radomir Velkazhny", "--json").json[0]["hits"]
    assert kyb("lists", "add", "short", book, "--copy-only", "individuals", "--json").json["entries"] == 2


@pytest.mark.parametrize(
    ("sheets", "part"),
    [
        ({"Deny": [["Name", "Fronts"], ["Norvane Ltd", "Zorvik Lines Ltd"]]}, "Fronts"),
        ({"Deny": [["Name"], ["Norvane Ltd"]], "People": [["Radomir Velkazhny"]]}, "People"),
    ],
)
def test_names_that_would_go_unread_refuse_the_list(kyb, deny, sheets, part):
    refused = kyb("lists", "add", "deny", workbook_at(deny, **sheets))
    assert (refused.code, f"“{part}”" in refused.err) == (2, True)
    assert kyb("lists", "add", "deny", deny, "--copy-only", part, "--json").json["entries"] == 1
