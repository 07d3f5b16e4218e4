"""A program loads a list through `kyb serve`."""

import httpx

from kyb.api.client import Client
from kyb.screening.entry import Entry
from kyb_cli.own_lists import send_list


def test_a_lists_upload_stays_on_this_machine(console):
    with httpx.Client(base_url=console) as http:
        assert http.post("/v1/list-uploads", json={}).json()["url"] == f"{console}/uploads"
        entry = Entry(id="1", kind="unknown", names=("Ossian Tarrowby",), topic="own_list")
        assert send_list(Client(http), "deny", [entry], force=False).entries == 1
        assert http.post("/v1/lists/deny/removal", json={}).is_success
