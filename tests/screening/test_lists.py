"""Keeping the lists, and `kyb screen` on them."""

import os
from pathlib import Path

import pytest

from kyb.domain.errors import BadInput
from kyb.screening.index import Index
from kyb.screening.numbers import numbers_in
from kyb.screening.publishers.official import PUBLISHERS
from kyb_local.demo import Firm, Listed, Person, World, serve
from tests.screening.reference import FILES, edition

LISTED = [
    Listed(Person("Radomir Velkazhny", "1961-08")),
    Listed(Firm("NORVANE SHIPPING LTD", "99000777"), aliases=["ZORVIK"]),
    *(Listed(Person(f"Filler Number{n}")) for n in range(20)),
]


@pytest.fixture
def publisher(monkeypatch):
    with serve(World(listed=LISTED)) as providers:
        monkeypatch.setenv("KYB_SOURCES", "ofac_sdn")
        monkeypatch.setenv("KYB_OFAC_SDN_URL", providers.environment["KYB_OFAC_SDN_URL"])
        yield providers


def test_a_name_is_screened_with_no_set_up_and_its_hit_explains_itself(kyb, publisher):
    [row] = kyb("screen", "Zorvik", "--json").json
    [hit] = row["hits"]
    assert (hit["matched_name"], hit["programmes"], hit["status"]) == ("ZORVIK", ["DEMO"], "potential")
    assert hit["url"].endswith(hit["entry_id"])
    assert {it["field"]: it["verdict"] for it in hit["comparisons"]} == {
        "name": "agrees",
        "number": "missing",
        "country": "missing",
    }
    assert "ZORVIK" in kyb("screen", "Zorvik").out
    assert not list(Path(os.environ["KYB_HOME"]).glob("*.sqlite"))


def test_a_file_is_screened_in_order(kyb, publisher, tmp_path):
    rows = "Name;Kind;DOB\nBrightwell Corp;company;\nRadomir Velkazhny;person;1990\nZorvik;;\nZorvik;;\n"
    (tmp_path / "names.csv").write_text(rows, encoding="utf-8-sig")
    screened = kyb("screen", "--file", tmp_path / "names.csv", "--json").json
    assert [[hit["status"] for hit in row["hits"]] for row in screened] == [
        [],
        ["discounted"],
        ["potential"],
        ["potential"],
    ]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (403, "", "HTTP 403"),
        (None, "", "broke off"),
        (200, "<html>Maintenance</html>", "web page"),
        (200, "", "refused"),
        (200, '90001,"VELKAZHNY, Radomir","indiv', "cut short"),
        (200, '90001,"ONE LTD",-0-,"DEMO"' + ",-0-" * 8 + "\r\n\x1a", "where the last copy had 23"),
    ],
)
def test_a_bad_download_keeps_the_last_good_copy(kyb, publisher, status, body, cause):
    good = kyb("lists", "update", "--json").json
    publisher.override("ofac_sdn", status, body, path="SDN.CSV")
    failed = kyb("lists", "update")
    assert (failed.code, cause in failed.err) == (1, True)
    assert kyb("lists", "status", "--json").json == good
    assert kyb("screen", "Zorvik", "--json").json[0]["hits"]


@pytest.mark.parametrize("status", [500, None], ids=["server error", "dropped connection"])
def test_the_eu_list_is_fetched_through_a_burst_of_failures(kyb, publisher, monkeypatch, status):
    monkeypatch.setattr("kyb.screening.download.time.sleep", lambda seconds: None)
    monkeypatch.setenv("KYB_SOURCES", "eu")
    monkeypatch.setenv("KYB_EU_URL", f"http://127.0.0.1:{publisher.server_port}/eu/list")
    listed = '<sanctionEntity logicalId="1"><nameAlias wholeName="Zorvik"/></sanctionEntity>'
    publisher.override("eu", 200, f'<?xml version="1.0"?><export>{listed}</export>')
    publisher.override("eu", status, times=6)
    assert kyb("lists", "update", "--json").json[0]["entries"] == 1


def test_ofac_is_asked_as_a_browser_would_ask(kyb, publisher):
    kyb("lists", "update")
    assert {request.headers["user-agent"].split()[0] for request in publisher.requests} == {"Mozilla/5.0"}


def test_an_index_of_another_release_is_built_again_only_once(kyb, publisher, monkeypatch):
    kyb("lists", "update")
    [stored] = Path(os.environ["KYB_HOME"], "lists/v1/ofac_sdn").glob("*.zip")
    monkeypatch.setattr("kyb.screening.index.matcher_version", lambda: "a later one")
    monkeypatch.setattr("kyb.screening.library._opened", {})
    assert Index.load(stored.read_bytes()).was_rebuilt
    assert kyb("screen", "Zorvik", "--json").json[0]["hits"]
    assert not Index.load(stored.read_bytes()).was_rebuilt


def test_what_a_killed_import_left_is_removed(kyb, publisher):
    kyb("lists", "update")
    left = Path(os.environ["KYB_HOME"], "lists/v1/ofac_sdn/.1f2e.partial")
    left.write_bytes(b"half")
    assert kyb("screen", "Zorvik", "--json").json[0]["hits"]
    assert not left.exists()


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("TIN: 7701234560OGRN: 1157700000017", ["7701234560", "1157700000017"]),
        ("INN 7701234560KPP 770101001OKPO 40123456", ["7701234560", "40123456"]),
        ("1157700000017Tax number: 7701234560", ["1157700000017", "7701234560"]),
        ("ИНН 7701234560ОГРН 1157700000017ОКВЭД 64.19", ["7701234560", "1157700000017"]),
        ("OKVED 64.19", []),
        ("OKVED: 6419, 6492; OKTMO 45375000; INN 7701234560", ["7701234560"]),
        ("Main activity 25.40.1", []),
        ("HRB 234567", ["HRB 234567"]),
        ("91310000MA1FL0XK7B", ["91310000MA1FL0XK7B"]),
    ],
)
def test_a_cell_gives_its_registration_numbers_and_no_shared_code(cell, numbers):
    assert [found.number for found in numbers_in(cell)] == numbers


def test_a_list_that_really_shrank_is_forced_and_gets_a_new_version(kyb, publisher):
    [before] = kyb("lists", "update", "--json").json
    publisher.world = World(listed=LISTED[:1])
    [after] = kyb("lists", "update", "--force", "--json").json
    assert (after["entries"], after["version"] != before["version"]) == (2, True)
    assert not kyb("screen", "Zorvik", "--json").json[0]["hits"]


def test_with_no_list_nothing_is_called_clear(kyb, publisher):
    publisher.override("ofac_sdn", 404)
    finished = kyb("screen", "Zorvik", "--json")
    assert (finished.code, finished.out, "Nothing was screened" in finished.err) == (1, "", True)


@pytest.mark.parametrize(
    ("name", "files", "entries"),
    [
        ("ofac_sdn", ["ofac_sdn/sdn_2024-05-03.csv.gz"], 14965),
        ("ofac_non_sdn", [], 442),
        ("ofac_non_sdn", ["ofac_non_sdn/consolidated.xml.gz"], 375),
        ("un", [], 1003),
        ("eu", [], 7),
        ("eu", ["eu/fsf_excerpt_2026.xml"], 2),
        ("uk", [], 6046),
        ("uk", ["uk/uksl_one_row.csv"], 1),
        ("uk", ["uk/uksl_excerpt.xml"], 3),
    ],
)
def test_every_entry_of_a_real_list_is_read(reference_data, name, files, entries):
    assert len(edition(reference_data, name, *files).entries) == entries


@pytest.mark.parametrize("name", FILES)
def test_a_real_list_that_is_cut_short_is_refused(reference_data, name):
    main, *others = ((reference_data / "data/sanctions" / file).read_bytes() for file in FILES[name])
    with pytest.raises(BadInput, match="cut short"):
        PUBLISHERS[name].read([main[: len(main) // 2], *others])


def test_a_folder_is_imported_and_another_lists_file_is_refused(kyb, reference_data):
    folder = reference_data / "data/sanctions"
    assert kyb("lists", "import", "ofac_non_sdn", folder / "ofac_non_sdn", "--json").json[0]["entries"] == 442
    refused = kyb("lists", "import", "eu", folder / "uk/uksl_excerpt.xml")
    assert (refused.code, "not imported" in refused.err) == (2, True)
