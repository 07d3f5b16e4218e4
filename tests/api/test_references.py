"""Any reference names its customer, though the gateway decodes a path as AWS does."""

from urllib.parse import quote

import httpx
import pytest

from kyb.api.client import path
from kyb.api.proxy import to_event
from kyb.domain.errors import NoSuchRecord
from kyb_console.desk import Desk
from kyb_console.server import listen, make_server
from tests.console.providers import serving

ENCODABLE = ["ACME/1", "INV#7", "50%", "a%20b", "a b", 'é/"x"\\,+😀']
NEEDING_BASE64 = ["a?b", "..", "ACME/1/notes", "a/documents", "base64:YT9i"]


def test_the_gateway_decodes_a_path_and_cuts_it_at_a_question_mark():
    event = to_event(httpx.Request("GET", "http://kyb.local/v1/a%2Fb%2520%23c%3Fd?e=%2F"), {})
    assert (event["rawPath"], event["rawQueryString"]) == ("/v1/a/b%20#c", "e=%2F")


def test_every_reference_reaches_its_own_customer(stack):
    client = stack.client
    for number, reference in enumerate([*ENCODABLE, *NEEDING_BASE64]):
        run = stack.run({"name": f"Alder {number} Ltd", "country": "GB", "reference": reference})
        assert [found.run_id for found in client.runs(reference)] == [run.run_id]

    for reference in [*ENCODABLE, *NEEDING_BASE64]:
        assert client.post(path("customers", reference, "notes"), text="Seen.")["reference"] == reference
        assert client.customer(reference).reference == reference
    for reference in ENCODABLE:
        address = f"/v1/customers/{quote(reference, safe='')}"
        assert client.get(address)["reference"] == reference
        assert client.post(f"{address}/notes", text="Seen again.")["reference"] == reference
    with pytest.raises(NoSuchRecord, match=r"no customer ACME/2;"):
        client.customer("ACME/2")
    assert stack.api.get("/v1/customers/a%20b/closure").status_code == 405
    assert stack.api.post("/v1/customers/a%20b/nothing").status_code == 404

    with (
        listen(0) as listener,
        serving(make_server(Desk(client), listener)) as console,
        httpx.Client(base_url=console) as browser,
    ):
        for reference in [*ENCODABLE, "a?b", "base64:YT9i"]:
            customer_id = client.customer(reference).customer_id
            address = path("customers", reference)
            if not reference.startswith("base64:"):
                assert browser.get(address).json()["customer_id"] == customer_id
                address = f"/v1/customers/{quote(reference, safe='')}"
            assert browser.get(address).json()["customer_id"] == customer_id
            assert browser.post(f"{address}/uploads", json={}).status_code == 201
            assert customer_id in browser.get(address.removeprefix("/v1")).text
