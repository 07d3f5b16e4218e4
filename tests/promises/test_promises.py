"""What was released keeps working, and what it stored keeps opening. Each folder here is one release."""

import json
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from kyb.settings import url_variable
from kyb_local.demo import World, serve
from tests.promises.surface import surface
from tests.support.clock import clock_at

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(file.parent.name for file in HERE.glob("*/surface.txt")))
def release(request):
    return HERE / request.param


@pytest.fixture
def printed(release, tmp_path):
    """Makes the release's state folder that of `kyb`, and gives what the release's commands printed."""
    with zipfile.ZipFile(release / "state.zip") as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "printed.json").read_text())


def only_fields_of(old, new):
    """Later releases may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: only_fields_of(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [only_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_every_released_name_still_exists(release):
    released = set((release / "surface.txt").read_text().splitlines())
    assert sorted(released - surface(HERE.parents[1])) == []


def test_a_released_state_folder_opens_whole(kyb, printed):
    for command, before in printed.items():
        assert only_fields_of(before, kyb(*command.split(), "--json").json) == before, command


def test_released_decisions_and_clearances_still_stand(kyb, printed):
    runs = {run["reference"]: run["run_id"] for run in printed["runs"]}
    assert "Fined for fraud" in kyb("show", runs["demo-adverse-news"]).out

    again = kyb(
        "check", "Wrenfold Optics Ltd", "--country", "GB", "--reference", "demo-false-hit", "--demo", "--json"
    )
    assert [hit["status"] for hit in again.json["screening"]["hits"]] == ["cleared"]


def test_a_released_run_is_exported_and_verified(kyb, printed, tmp_path):
    run_id = next(run["run_id"] for run in printed["runs"] if run["reference"] == "demo-adverse-news")
    for format in ("html", "bods", "bundle"):
        assert kyb("export", run_id, "--format", format, "--out", tmp_path / format).code == 0
    assert kyb("verify", tmp_path / "bundle").code == 0


def test_a_released_list_index_is_screened_against(kyb, printed, monkeypatch, tmp_path):
    pointer = json.loads((tmp_path / "home/lists/v1/ofac_sdn/current.json").read_text())
    next_day = datetime.fromisoformat(pointer["refreshed_at"]) + timedelta(days=1)
    monkeypatch.setenv("KYB_SOURCES", "ofac_sdn")
    with serve(World()) as publisher, clock_at(next_day):
        publisher.override("ofac_sdn", 404)
        monkeypatch.setenv(url_variable("ofac_sdn"), publisher.environment[url_variable("ofac_sdn")])
        [screened] = kyb("screen", "Tymur Dravenko", "--json").json
    assert [hit["entry_id"] for hit in screened["hits"]] == ["90001"]


@pytest.mark.parametrize(
    "bundle", sorted(HERE.glob("*/*bundle.zip")), ids=lambda file: f"{file.parent.name}-{file.stem}"
)
def test_a_released_bundle_verifies(kyb, bundle):
    assert kyb("verify", bundle).code == 0
