"""Who is screened in a run, and what follows."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from kyb.domain.value import now
from kyb.screening.entry import Edition, Entry
from kyb.screening.library import install
from kyb.storage.lists import FolderStore
from kyb_local.demo import Firm, Listed, Person, Stake, World, serve
from kyb_local.demo.wire import Response
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.recordings import sample
from tests.support.results import checks, codes, coverage
from tests.support.world import inhabit

ZORVIK = Listed(Firm("NORVANE SHIPPING LTD", "99000777"), aliases=["ZORVIK"])


@pytest.mark.parametrize(
    ("firm", "request_"),
    [
        (ACME, {"trading_names": ["Zorvik"]}),
        (ACME, {"trading_names": ["Zorvik"], "address": "9 Unrelated Road, Elsewhere"}),
        (ACME, {"people": [{"name": "Zorvik", "kind": "company"}]}),
        (ACME, {"name": "Zorvik", "number": "99999999"}),
        (replace(ACME, former_names=["ZORVIK LTD"]), {}),
        (replace(ACME, officers=[Firm("ZORVIK LTD", "99000003")]), {}),
    ],
    ids=["trading name", "with an address", "declared", "not identified", "former name", "officer"],
)
def test_every_name_is_screened(stack, firm, request_):
    with inhabit(stack, World([firm], listed=[ZORVIK])):
        result = stack.run(REQUEST | request_)
    assert [hit.matched_name for hit in result.screening.hits] == ["ZORVIK"]
    assert "sanctions_potential" in codes(result)


@pytest.mark.parametrize(
    ("born", "status", "outcome"), [("1971", "potential", "review"), ("1944", "discounted", "clear")]
)
def test_an_owner_who_is_also_a_director_has_one_hit(stack, born, status, outcome):
    with inhabit(stack, World([ACME], listed=[Listed(Person(ADA.name, born))])):
        result = stack.run(REQUEST)
    assert ([hit.status for hit in result.screening.hits], result.assessment.outcome) == ([status], outcome)


def test_listed_minority_owners_block_the_company_together(stack):
    owners = [
        Firm(f"{name} LTD", f"9800000{n}", owners=[Stake(ADA)])
        for n, name in enumerate(["VELKAZH", "DROZVET"])
    ]
    firm = replace(ACME, owners=[Stake(owner, 30) for owner in owners])
    with inhabit(stack, World([firm], listed=list(map(Listed, owners)))):
        result = stack.run(REQUEST)
    assert (result.ownership.blocked["ofac"], len(result.ownership.blocked_paths["ofac"])) == ("met", 2)
    assert (checks(result)["sanctions"], result.assessment.risk) == ("fail", "critical")


def age(folder):
    pointer = json.loads((folder / "current.json").read_text())
    pointer["refreshed_at"] = (now() - timedelta(days=7, hours=1)).isoformat()
    (folder / "current.json").write_text(json.dumps(pointer))


@pytest.mark.parametrize(
    "harm", [age, lambda folder: (folder / "current.json").unlink()], ids=["stale", "missing"]
)
def test_a_stale_or_missing_list_is_no_pass_until_it_is_refreshed(stack, harm):
    with inhabit(stack, World([ACME])):
        harm(stack.lists_dir / "v1" / "ofac_sdn")
        before = stack.run(REQUEST)
        assert stack.invoke("refresh_lists", {}) == {"failed": []}
        after = stack.run(REQUEST)
    assert (checks(before)["sanctions"], codes(before)) == ("inconclusive", {"sanctions_list_unavailable"})
    assert (after.assessment.outcome, coverage(after)["opensanctions"]) == ("clear", "off")
    assert after.screening.lists[0].version


def test_a_shrunken_list_is_kept_out_until_an_operator_forces_it(stack):
    listed = [Listed(Firm(f"ZORVIK {n} LTD", f"9700000{n}")) for n in range(6)]
    with inhabit(stack, World([ACME], listed=listed)) as providers:
        providers.world = World([ACME], listed=listed[:1])
        assert stack.invoke("refresh_lists", {}) == {"failed": ["ofac_sdn"]}
        before = stack.run(REQUEST).screening.lists[0]
        assert stack.invoke("refresh_lists", {"lists": ["ofac_sdn"], "force": True}) == {"failed": []}
        after = stack.run(REQUEST).screening.lists[0]
    assert before.entries - after.entries == 5


def with_opensanctions(stack, about_the_company, status=200, query="q0", **request_):
    """Every other party has no match."""

    def answer(request):
        nothing = {"results": [], "total": {"value": 0}}
        return Response(
            {"responses": dict.fromkeys(request.body["queries"], nothing) | {query: about_the_company}},
            status,
        )

    with serve(World()) as yente:
        yente.answer = answer
        settings = {
            "KYB_SOURCES": "companies_house,ofac_sdn,opensanctions",
            "KYB_OPENSANCTIONS_URL": f"http://127.0.0.1:{yente.server_port}/opensanctions",
        }
        with inhabit(stack, World([ACME]), **settings):
            return stack.run(REQUEST | request_)


def matched(*topics):
    entity = {"id": "Q1", "caption": "Acme", "schema": "Company", "score": 0.9, "match": True}
    return {"results": [entity | {"properties": {"topics": topics}}], "total": {"value": 1}}


@pytest.mark.parametrize(
    ("reply", "status", "expected"),
    [
        (matched("role.pep"), 200, {"pep_potential"}),
        (matched("corp.public"), 200, set()),
        (matched(), 429, {"source_unavailable"}),
        ({"status": 500}, 200, {"source_unavailable"}),
    ],
)
def test_a_self_hosted_yente_adds_peps_and_its_failure_is_no_pass(stack, reply, status, expected):
    assert codes(with_opensanctions(stack, reply, status)) == expected


@pytest.mark.parametrize(
    ("file", "query", "expected"),
    [
        ("match_sanctioned_company", "q", {"sanctions_potential"}),
        ("match_batch_linked_and_no_topic", "a", {"watchlist_potential"}),
        ("match_batch_linked_and_no_topic", "b", set()),
        ("match_below_threshold", "q", set()),
    ],
)
def test_opensanctions_samples(stack, reference_data, file, query, expected):
    reply = json.loads(sample(reference_data, "opensanctions", f"{file}.json"))["responses"][query]
    assert codes(with_opensanctions(stack, reply)) == expected


@pytest.mark.parametrize(("status", "body"), [(404, ""), (200, {"items": [], "total_results": 0})])
def test_an_empty_list_of_officers_is_no_pass(stack, status, body):
    with inhabit(stack, World([ACME])) as providers:
        providers.override("companies_house", status, body, path="/officers$")
        result = stack.run(REQUEST)
    assert (checks(result)["sanctions"], codes(result)) == ("inconclusive", {"officers_incomplete"})


def test_an_outage_of_officers_stays_one_when_a_copy_of_the_register_answers(stack):
    with inhabit(stack, World([ACME])) as providers:
        providers.override("companies_house", 503, path="/officers$")
        result = stack.run(REQUEST)
    assert [officer.name for officer in result.officers]
    assert [(it.code, it.retryable) for it in result.assessment.reasons] == [("source_unavailable", True)]


@pytest.mark.parametrize(
    ("entries", "published_at", "doubt"),
    [(3, None, "is a fragment"), (400, now() - timedelta(days=730), "was published on"), (400, now(), None)],
)
def test_a_fragment_or_an_old_edition_clears_nobody(stack, entries, published_at, doubt):
    listed = [Entry(id=str(n), kind="company", names=[f"Zorvik {n}"]) for n in range(entries)]
    install(FolderStore(stack.lists_dir), "un", Edition(listed, published_at))
    with inhabit(stack, World([ACME]), KYB_SOURCES="companies_house,un"):
        result = stack.run(REQUEST)
    assert codes(result) == ({"sanctions_list_doubtful"} if doubt else set())
    assert all(doubt in reason.message for reason in result.assessment.reasons)


def test_coverage_names_each_list_that_was_not_screened(stack):
    with inhabit(stack, World([ACME])):
        result = stack.run(REQUEST)
    details = {row.source: row.detail for row in result.coverage if row.status == "off"}
    assert details["uk"] == "The UK Sanctions List was not screened."
    assert {"eu", "un", "ofac_non_sdn"} < details.keys()
    assert result.assessment.outcome == "clear"
