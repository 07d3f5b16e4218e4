"""A customer's dossier and bundle, and the bundle's life after the customer's erasure."""

import json
import re
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.audit import bundle
from kyb.audit.verify import verify_bundle
from kyb.domain.errors import Conflict, TooLarge
from kyb.dossier.wording import day
from kyb_local.demo import Listed, World
from tests.audit.test_bundle import members_of, packed, sha256
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.stack import Stack
from tests.support.world import inhabit

CHART = b"The founder holds every share."


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("customer")
    (folder / "policy.toml").write_text("[retention]\nyears = 0")
    settings = {"KYB_SOURCES": "companies_house,ofac_sdn", "KYB_POLICY": str(folder / "policy.toml")}
    with Stack(folder / "home") as stack, inhabit(stack, World([ACME], listed=[Listed(ADA)]), **settings):
        client, first = stack.client, stack.run(REQUEST | {"reference": "one"})
        client.clear(first.run_id, first.screening.hits[0].id, "Another woman.")
        client.withdraw(first.run_id, first.screening.hits[0].id, "It is <b>her</b>.")
        client.decide(first.run_id, "reject", "Listed.")
        attach_file(client, "one", "chart.txt", CHART)
        second = stack.run(REQUEST | {"reference": "one"})
        client.post(path("customers", "one", "closure"), reason="Refused.")
        made = SimpleNamespace(
            run_ids=[first.run_id, second.run_id],
            dossier=client.export_customer("one", "html")[1].decode(),
            bundle=client.export_customer("one", "bundle")[1],
            run_bundle=client.export(second.run_id, "bundle")[1],
            exports=client.get(path("customers", "one", "exports")),
        )
        with patch.object(bundle, "MAX_MEMBERS", 5), pytest.raises(TooLarge, match="one by one"):
            client.export_customer("one", "bundle")
        made.erased = client.post(path("customers", "one", "erasure"), reason="Retention is over.")
        with pytest.raises(Conflict, match="erased"):
            client.export_customer("one", "bundle")
    return made


def resealed(members):
    """By someone who mends every hash."""
    manifest = json.loads(members.pop("manifest.json"))
    manifest["sha256"] = {name: sha256(content) for name, content in members.items()}
    return packed({"manifest.json": json.dumps(manifest).encode(), **members})


def test_the_bundle_holds_every_run_act_and_document(made):
    found = verify_bundle(made.bundle, made.exports[-1]["digest"])
    assert (found.mismatches, [run.run_id for run in found.runs]) == ([], made.run_ids)
    kinds = [entry.kind for entry in found.customer.timeline]
    assert kinds == ["run", "clearance", "withdrawal", "decision", "document", "run", "closure"]
    assert CHART in members_of(made.bundle).values()


def test_a_runs_own_bundle_shows_the_earlier_acts_that_bear_on_it(made):
    review = verify_bundle(made.run_bundle).runs[0].read().review
    reasons = [act.reason for act in (*review.earlier_decisions, *review.withdrawals)]
    assert reasons == ["Listed.", "It is <b>her</b>."]


def test_the_dossier_shows_every_run_act_and_document_as_text(made):
    hashes = made.erased["timeline"][-1]["results"].values()
    for shown in (*hashes, "It is &lt;b&gt;her", "Listed.", "chart.txt", ADA.surname_first):
        assert shown in made.dossier
    assert "<form" not in made.dossier


def test_a_clear_customers_dossier_says_what_that_rests_on(stack):
    with inhabit(stack, World([ACME]), KYB_SOURCES="companies_house,ofac_sdn"):
        result = stack.run(REQUEST)
    page = stack.client.export_customer(result.customer_id, "html")[1].decode()
    sections = dict(re.findall(r'<section id="(\w+)"(.*?)</section>', page, re.DOTALL))

    assert f"was made on {day(result.created_at)}" in page
    assert all(text in sections["standing"] for text in (">Clear<", "Not covered", "was not screened"))
    assert "PEPs were not screened" in sections["standing"]
    assert "Quillon" in sections["owners"]
    assert result.screening.lists[0].version in sections["screened"]
    assert "Last screened" in sections["facts"]


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda timeline: timeline.pop(2), "entry missing"),
        (lambda timeline: timeline[3].update(decision="approve"), "other decisions"),
        (lambda timeline: timeline[0].update(outcome="clear"), "another verdict"),
        (lambda timeline: timeline[1].update(result_hash="0" * 64), "signed on another result"),
        (lambda timeline: timeline.pop(5), "has no entry for run"),
        (lambda timeline: timeline[4].update(sha256="0" * 64), "other documents"),
    ],
)
def test_an_edited_timeline_is_caught_under_a_mended_manifest(made, edit, problem):
    members = members_of(made.bundle)
    customer = json.loads(members["customer.json"])
    edit(customer["timeline"])
    found = verify_bundle(resealed(members | {"customer.json": json.dumps(customer).encode()}))
    assert any(problem in mismatch.problem for mismatch in found.mismatches)


@pytest.mark.parametrize("start", ["customer.json", "documents/", "runs/"])
def test_whatever_is_left_out_is_missed_under_a_mended_manifest(made, start):
    kept = {name: body for name, body in members_of(made.bundle).items() if not name.startswith(start)}
    assert verify_bundle(resealed(kept)).mismatches[0].member.startswith(start)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bundle_from_before_the_erasure_matches_the_tombstone_and_no_other_does(
    kyb, made, tmp_path, encoding
):
    (tmp_path / "erased.json").write_text(json.dumps(made.erased), encoding=encoding)

    def verify(content):
        (tmp_path / "bundle.zip").write_bytes(content)
        return kyb("verify", tmp_path / "bundle.zip", "--tombstone", tmp_path / "erased.json")

    assert "was erased on" in verify(made.bundle).out
    assert "was erased on" in verify(made.run_bundle).out
    forged = verify(resealed(members_of(made.bundle)))
    assert (forged.code, "not among the exports" in forged.out) == (1, True)
