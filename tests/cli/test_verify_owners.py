"""Owners are verified against a document from the command line."""

import json


def test_a_document_that_objects_exits_with_1_until_a_reason_is_given(kyb, tmp_path, monkeypatch):
    monkeypatch.setenv("KYB_SOURCES", "none")
    people = [{"name": "Ann Lee", "roles": ["owner", "director"], "pct": 100}]
    request, holders = tmp_path / "request.json", tmp_path / "holders.txt"
    request.write_text(json.dumps({"name": "Fen Ltd", "country": "GB", "reference": "f", "people": people}))
    holders.write_text("Shareholders of Fen Ltd\nBo Marrow holds 100% of the shares.\n")
    kyb("check", "--request", request)
    document = kyb("customers", "attach", "f", holders, "--json").json["document_id"]

    verify = ("customers", "verify-owners", "f", "--reason", "Read it.", "--document")
    refused = kyb(*verify, document)
    assert (refused.code, "Bo Marrow" in refused.err) == (1, True)
    assert kyb(*verify, "d-absent").code == 2
    assert kyb(*verify, document, "--despite", "Bo has sold to Ann.").code == 0
