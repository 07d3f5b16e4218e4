"""An old list is refreshed before it is used, and never passes in silence when it cannot be."""

import json
import os
import time
from datetime import timedelta
from pathlib import Path

import pytest

from kyb.domain.value import digest, now
from kyb.screening import library
from kyb_cli.connection import connect_to_serve
from kyb_local.demo import Listed, Person, World, serve
from kyb_local.demo.wire import Response
from tests.support.acme import ACME
from tests.support.clock import clock_at

FILLERS = [Listed(Person(f"Filler Number{n}")) for n in range(3)]
CHECK = ("check", ACME.name, "--country", "GB", "--reference", "acme", "--json")


@pytest.fixture
def publisher(kyb, monkeypatch):
    """It gives each file an ETag, and keeps the status of each of its replies."""

    def answer(request):
        reply = from_world(request)
        if request.source == "ofac_sdn":
            if reply.status == 200:
                tag = f'"{digest(reply.content.hex())}"'
                is_same = request.headers.get("if-none-match") == tag
                reply = Response("", 304) if is_same else Response(reply.body, 200, {"ETag": tag})
            providers.statuses.append(reply.status)
        return reply

    with serve(World([ACME], listed=FILLERS)) as providers:
        from_world, providers.answer, providers.statuses = providers.answer, answer, []
        for name, value in (providers.environment | {"KYB_SOURCES": "companies_house,ofac_sdn"}).items():
            monkeypatch.setenv(name, value)
        kyb("lists", "update")
        providers.statuses.clear()
        yield providers


def folder():
    return Path(os.environ["KYB_HOME"], "lists/v1/ofac_sdn")


def age(**span):
    pointer = json.loads((folder() / "current.json").read_text())
    pointer["refreshed_at"] = (now() - timedelta(**span)).isoformat()
    (folder() / "current.json").write_text(json.dumps(pointer))


def test_a_check_sees_a_listing_that_is_newer_than_its_copy(kyb, publisher):
    publisher.world = World([ACME], listed=[*FILLERS, Listed(ACME)])
    age(hours=5)
    assert (kyb(*CHECK).json["assessment"]["outcome"], publisher.statuses) == ("clear", [])
    age(days=6.5)
    assert kyb(*CHECK).json["assessment"]["outcome"] == "review"


def test_an_unchanged_list_is_confirmed_and_not_downloaded(kyb, publisher):
    age(days=60)
    assert kyb("screen", "Zorvik", "--json").json[0]["lists"] == {"ofac_sdn": "current"}
    assert 304 in publisher.statuses
    assert 200 not in publisher.statuses


def test_a_change_to_the_aliases_alone_is_fetched(kyb, publisher):
    renamed = Listed(FILLERS[0].party, aliases=["ZORVIK, Radomir"])
    publisher.world = World(listed=[renamed, *FILLERS[1:]])
    age(hours=7)
    assert kyb("screen", "Radomir Zorvik", "--json").json[0]["hits"]


@pytest.mark.parametrize("harm", ["damaged", "read by another release"])
def test_an_unchanged_list_is_read_again_if_the_copy_will_not_do(kyb, publisher, monkeypatch, harm):
    age(hours=7)
    monkeypatch.setattr(library, "_opened", {})
    if harm == "damaged":
        next(folder().glob("*.zip")).write_bytes(b"")
    else:
        monkeypatch.setattr(library, "code_digest", lambda: "newer")
    assert kyb("screen", "Filler Number1", "--json").json[0]["hits"]
    assert 304 not in publisher.statuses


def test_an_imported_list_serves_until_it_is_stale(kyb, publisher, tmp_path):
    (tmp_path / "SDN.CSV").write_text('1,"ZORVIK LTD",-0-,"SDGT"' + ",-0-" * 8 + "\r\n\x1a")
    assert kyb("lists", "import", "ofac_sdn", tmp_path / "SDN.CSV", "--force").code == 0
    age(days=6.5)
    screened = kyb("screen", "Zorvik Ltd", "--json")
    assert (len(screened.json[0]["hits"]), publisher.statuses) == (1, [])
    assert "without its file of aliases" in " ".join(screened.err.split())
    age(days=8)
    assert not kyb("screen", "Zorvik Ltd", "--json").json[0]["hits"]


def test_a_server_that_stays_open_refreshes_its_lists(publisher, monkeypatch):
    monkeypatch.setattr("kyb_cli.connection.LIST_ROUND_S", 0.05)
    with connect_to_serve(None, demo=False, schedules=False):
        age(hours=7)
        deadline = time.monotonic() + 30
        while len(publisher.statuses) < 4 and time.monotonic() < deadline:
            time.sleep(0.05)
    assert 304 in publisher.statuses


@pytest.mark.parametrize(("days", "code"), [(2, 0), (60, 1)])
def test_a_screening_against_a_stale_list_is_written_and_fails(kyb, publisher, days, code):
    publisher.override("ofac_sdn", 404)
    age(days=days)
    screened = kyb("screen", "Filler Number1", "--json")
    assert (screened.code, bool(json.loads(screened.out)[0]["hits"])) == (code, True)


def test_a_row_that_cannot_be_read_fails_the_command_once_all_are_written(kyb, publisher, tmp_path):
    (tmp_path / "names.csv").write_text("name,note\n,no name\nFiller Number1,\n")
    screened = kyb("screen", "--file", tmp_path / "names.csv", "--json")
    assert (screened.code, [bool(row["hits"]) for row in json.loads(screened.out)]) == (1, [False, True])


def says_stale(kyb):
    views = [kyb("monitor", "status"), kyb("report"), kyb("customers", "show", "acme")]
    assert [view.code for view in views] == [0, 0, 0]
    return ["is stale" in " ".join(view.out.split()) for view in views]


def test_a_pass_against_a_stale_list_fails_and_every_view_says_so(kyb, publisher):
    kyb(*CHECK)
    publisher.override("ofac_sdn", 404, times=2)
    age(days=2)
    assert (kyb("monitor").code, says_stale(kyb)) == (0, [False] * 3)
    age(days=60)
    failed = kyb("monitor", "--json")
    assert (failed.code, json.loads(failed.out)["customers"], says_stale(kyb)) == (1, 1, [True] * 3)
    assert kyb("monitor").code == 0


def test_a_list_that_is_dated_in_the_future_is_not_taken_for_fresh(kyb, publisher):
    with clock_at(now() + timedelta(days=365)):
        kyb(*CHECK)
        kyb("monitor")
    assert says_stale(kyb) == [True] * 3


def test_a_screening_goes_stale_when_no_pass_follows_it(kyb, publisher):
    kyb(*CHECK)
    kyb("monitor")
    with clock_at(now() + timedelta(days=8)):
        assert says_stale(kyb) == [True] * 3
