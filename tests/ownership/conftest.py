from dataclasses import replace

import pytest

from kyb.settings import load_settings
from kyb_cli.lists import fetch_missing
from kyb_local.demo import World, serve
from tests.ownership.cast import BAKERY, LISTED, REQUEST
from tests.support.direct import DirectAsker
from tests.support.examine import examine


@pytest.fixture(scope="session")
def lists_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    with serve(World(listed=LISTED)) as providers:
        fetch_missing(folder, load_settings(providers.environment | {"KYB_SOURCES": "ofac_sdn"}))
    return folder


@pytest.fixture
def bakery(lists_dir):
    """Examines the bakery at Companies House, with some details changed. `replies` are bodies or statuses."""

    def run(request=None, replies=None, verified=False, **details):
        with serve(World([replace(BAKERY, **details)])) as providers:
            for path, reply in (replies or {}).items():
                status, body = (reply, "") if isinstance(reply, int) else (200, reply)
                providers.override("companies_house", status, body, path=path)
            fields = REQUEST | (request or {})
            found = examine(DirectAsker(providers), ["companies_house"], lists_dir, fields, verified=verified)
            found.paths = {call.path for call in providers.requests}
            return found

    return run
