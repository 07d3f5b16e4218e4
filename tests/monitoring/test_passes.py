"""Monitoring through the whole stack."""

import json
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from kyb.domain.errors import KybError
from kyb.monitoring import plan, sweep
from kyb_local.calls import aws_error
from kyb_local.demo import Article, Firm, Listed, Person, Post, Stake, World, serve
from tests.support.receiver import verified
from tests.support.results import codes
from tests.support.watching import owner_managed, watching

BAKER = owner_managed(1, "LARKHOLME BAKERY LTD", "Odile Brindlemere")
SMITH = owner_managed(2, "TARNWICK FORGE LTD", "Hollis Varnacombe")
CARTER = owner_managed(3, "PELLIGREW CARTS LTD", "Marnie Oxenshaw")
THREE = [BAKER, SMITH, CARTER]
WITH_SEARCH = "companies_house,tavily,ofac_sdn"


@pytest.fixture(autouse=True)
def no_index_lag(monkeypatch):
    """The local index has none, and with it every customer here would be screened in full."""
    monkeypatch.setattr(sweep, "INDEX_LAG", timedelta(0))


def test_a_listing_opens_one_case_with_the_register_down_and_a_delisting_closes_it(stack):
    with watching(stack, THREE) as book:
        for firm in THREE:
            book.onboard(firm)
        stack.client.post(f"/v1/customers/{CARTER.number}/closure", reason="They left.")
        quiet = book.monitor()
        assert (quiet.customers, quiet.parties, quiet.run_ids, book.asked()) == (2, 4, (), set())
        assert book.customer(SMITH).last_screened.pass_id == quiet.pass_id

        book.publish(Person("Zed Unrelatable"), *BAKER.officers, *CARTER.officers)
        book.providers.override("companies_house", 401, "No.", times=1)
        listed = book.monitor()
        [case] = stack.client.cases()
        assert (listed.case_ids, listed.run_ids) == ((case.case_id,), case.run_ids)
        assert (case.reference, case.cause) == (BAKER.number, "list_change")
        assert "sanctions_potential" in case.reasons
        assert book.monitor().run_ids == ()

        book.publish()
        book.monitor()
    assert not list(stack.client.cases())
    written = json.dumps([stack.workflow.history(listed.pass_id), list(stack.emitted)], default=str)
    assert not [name for name in ("brindlemere", "larkholme") if name in written.lower()]


def test_everyone_whom_a_run_screened_is_watched_even_when_the_register_no_longer_answers(stack):
    leaver, parents_director = Person("Casper Thrupwold"), Person("Linnea Sorrowgate")
    parent = Firm("LARKHOLME GROUP LTD", "99000200", officers=[parents_director], owners=BAKER.owners)
    firm = replace(
        BAKER, owners=[Stake(parent)], posts=[Post(leaver, left_days_ago=90)], former_names=["VOXLEY LTD"]
    )
    declared = Person("Radomir Velkazhny")
    with watching(stack, [firm]) as book:
        book.onboard(firm, trading_names=["Zorvik"], people=[{"name": declared.name, "roles": ["director"]}])
        book.providers.override("companies_house", 401, "No.")
        assert book.onboard(firm, fresh=True).company is None
        book.publish(leaver, parents_director, declared, Firm("ZORVIK", "1"), Firm("VOXLEY LTD", "2"))
        [run_id] = book.monitor(recheck=True).run_ids
    result = stack.client.result(run_id)
    assert (result.company, len({hit.entry_id for hit in result.screening.hits if hit.is_open})) == (None, 5)


def test_the_cursor_stays_when_a_pass_fails_and_the_next_one_finds_the_hit(stack, monkeypatch):
    def refuse_runs(call, proceed):
        if (call.caller, call.operation) == ("monitor", "StartExecution"):
            raise aws_error("ThrottlingException")
        return proceed()

    # Each step hands back after one customer, as it does after a minute in a large book.
    monkeypatch.setattr(sweep, "WORK_S", -1)
    monkeypatch.setattr(plan, "CUSTOMERS_PER_SHARD", 1)
    with watching(stack, THREE) as book:
        book.onboard(BAKER)
        book.onboard(SMITH)
        first = book.monitor()
        book.publish(*BAKER.officers)
        stack.around = refuse_runs
        with pytest.raises(KybError, match="failed"):
            book.monitor()
        stack.around = lambda _, proceed: proceed()
        assert stack.client.get("/v1/monitoring")["last_pass"]["pass_id"] == first.pass_id
        mended = book.monitor()
    assert (mended.customers, len(mended.case_ids)) == (2, 1)
    pages = stack.client.pages("/v1/monitoring/passes", limit=1)
    assert [each["pass_id"] for page in pages for each in page["passes"]] == [mended.pass_id, first.pass_id]


def test_a_written_list_and_the_day_s_end_each_start_a_pass(stack):
    def tick(days):
        for thread in stack.clock.tick(time.time() + days * 24 * 3600):
            thread.join()
        assert stack.workflow.wait(60)

    with watching(stack, THREE) as book:
        book.onboard(BAKER)
        book.publish(*BAKER.officers)
        tick(0)
        assert [case.cause for case in stack.client.cases()] == ["list_change"]
        tick(1.1)
    assert "daily" in [each["kind"] for each in stack.client.get("/v1/monitoring/passes")["passes"]]


def test_a_recheck_researches_and_opens_a_case_only_when_a_fact_has_changed(stack):
    partner = Person("Tamsin Ashgrove")
    shared = [Stake(partner, 40), Stake(BAKER.officers[0], 60)]
    firm = replace(
        BAKER, officers=[partner, *BAKER.officers], owners=shared, profile={"accounts": {"overdue": True}}
    )
    news = Article(
        firm.name, "https://news.example/a", "Fined", f"{firm.name} was fined for fraud in England."
    )
    with watching(stack, [firm], sources=WITH_SEARCH, articles=[news]) as book:
        first = book.onboard(firm)
        assert {"adverse_finding", "filings_overdue"} <= codes(first)
        stack.client.decide(first.run_id, "approve", "Explained.")
        book.register(replace(firm, officers=firm.officers[::-1], owners=shared[::-1]))
        same = book.monitor(recheck=True)
        assert (same.case_ids, book.asked()) == ((), {"companies_house"})
        assert stack.client.result(*same.run_ids).changes == ()

        book.register(replace(firm, owners=[Stake(Person("Bram Ollivane"))]))
        sold = book.monitor(recheck=True)
    [case] = stack.client.cases()
    assert (sold.case_ids, case.cause, case.reasons) == ((case.case_id,), "recheck", ("owners_changed",))
    assert stack.client.result(*sold.run_ids).research.searches


def test_a_silent_register_raises_one_alarm_and_holds_every_case_but_a_sanctions_hit(stack):
    with watching(stack, THREE, "[monitoring]\nsilence_least = 2") as book:
        for firm in THREE:
            book.onboard(firm)
        book.register(*(replace(firm, owners=[]) for firm in THREE))
        book.publish(*CARTER.officers)
        silent = book.monitor(recheck=True)
        assert [case.reference for case in stack.client.cases()] == [CARTER.number]
        assert (silent.held, book.monitor().held, len(book.events("Cases Held"))) == (2, 2, 1)
        assert book.customer(BAKER).held_since

        released = book.monitor("releases", reason="The register confirms it.")
    assert (len(released.case_ids), stack.client.get("/v1/monitoring")["held"]) == (2, {})
    assert book.customer(BAKER).timeline[-1].reason == "The register confirms it."


def test_a_short_outage_opens_no_case_and_mends_itself(stack):
    with watching(stack, THREE) as book:
        book.onboard(BAKER)
        book.providers.override("companies_house", 401, "No.", times=1)
        down = book.monitor(recheck=True)
        assert (down.case_ids, stack.client.get("/v1/monitoring")["held"]) == ((), {"outage": 1})
        book.monitor(recheck=True)
    assert (book.customer(BAKER).cases, book.customer(BAKER).held_since) == ((), None)


def test_a_review_opens_a_case_for_a_high_rating_or_a_standing_reason_and_no_other(stack):
    late = replace(SMITH, profile={"accounts": {"overdue": True}})
    with watching(stack, [BAKER, late, CARTER], "[reviews]\nhigh = 0\nlow = 0", WITH_SEARCH) as book:
        book.onboard(BAKER)
        stack.client.decide(book.onboard(late).run_id, "approve", "Explained.")
        book.onboard(CARTER)
        stack.client.post(f"/v1/customers/{CARTER.number}/rating", level="high", reason="Much cash.")
        reviewed = book.monitor()
    assert all(stack.client.result(run_id).research.searches for run_id in reviewed.run_ids)
    assert (len(reviewed.run_ids), len(reviewed.case_ids)) == (3, 2)
    assert {case.reference: (case.cause, *case.reasons) for case in stack.client.cases()} == {
        SMITH.number: ("periodic_review", "filings_overdue"),
        CARTER.number: ("periodic_review", "periodic_review_due"),
    }


def test_rechecks_leave_half_of_a_quota_to_onboarding(stack):
    with watching(stack, THREE) as book:
        book.onboard(BAKER)
        calls = sum(request.source == "companies_house" for request in book.providers.requests)
        limit = {
            "KYB_RATE_LIMITS": f"companies_house={2 * calls}/86400",
            "KYB_SOURCES": "companies_house,ofac_sdn",
        }
        stack.configure(book.providers.environment | limit)
        first, second = book.monitor(recheck=True), book.monitor(recheck=True)
        onboarded = book.onboard(SMITH)
    outcomes = [stack.client.result(*done.run_ids).assessment.outcome for done in (first, second)]
    assert (outcomes, onboarded.assessment.outcome) == (["clear", "review"], "clear")


def test_a_young_gambling_company_with_an_owner_abroad_is_rated_high(stack):
    owner = Person("Odile Brindlemere", lives_in="Cyprus")
    casino = replace(
        BAKER, officers=[owner], owners=[Stake(owner)], age_days=25, profile={"sic_codes": ["92000"]}
    )
    with watching(stack, [casino, SMITH]) as book:
        assert book.onboard(casino).assessment.outcome == "review"
        book.onboard(SMITH)
    risky, plain = book.customer(casino), book.customer(SMITH)
    factors = {factor.code for factor in risky.rating.factors}
    assert (risky.rating.level, factors) == ("high", {"industry_gambling", "young_company", "owner_abroad"})
    assert (plain.rating.level, plain.rating.factors) == ("low", ())
    assert [each.next_review_on.year - each.reviewed_on.year for each in (risky, plain)] == [1, 5]


def test_a_recheck_reads_a_chosen_company_s_record_again(stack):
    twin = replace(SMITH, name=BAKER.name)
    with watching(stack, [BAKER, twin]) as book:
        asked = book.onboard(BAKER, number=None)
        [own] = (candidate for candidate in asked.candidates if candidate.number == BAKER.number)
        stack.client.wait(stack.client.choose(asked.run_id, own.id))
        assert stack.workflow.wait(60)
        book.register(replace(BAKER, status="dissolved"))
        book.monitor(recheck=True)
    assert [case.reasons for case in stack.client.cases()] == [("company_dissolved",)]


def test_the_command_fetches_the_list_and_its_events_reach_the_webhook(kyb, receiver, monkeypatch):
    with serve(World([BAKER])) as providers:
        for name, value in (providers.environment | {"KYB_SOURCES": "companies_house,ofac_sdn"}).items():
            monkeypatch.setenv(name, value)
        customer_id = kyb("check", BAKER.name, "--country", "GB", "--json").json["customer_id"]
        providers.world = World([BAKER], listed=[Listed(*BAKER.officers)])
        done = kyb("monitor", "--json").json
    assert (done["customers"], done["parties"], len(done["run_ids"]), len(done["case_ids"])) == (1, 2, 1, 1)
    assert done["lists"][0]["version"] in kyb("monitor", "status").out
    assert "medium, set by" in kyb("customers", "rate", customer_id, "medium", "--reason", "Cash.").out
    kyb("customers", "close", customer_id, "--reason", "Listed.")
    assert {"Case Opened", "Case Closed", "Customer Changed"} <= {
        event["type"] for event in verified(receiver)
    }


def test_dismissing_held_cases_does_not_lose_what_their_research_found(stack):
    fraud = Article(BAKER.name, "https://news.example/1", "News", "Larkholme Bakery was convicted of fraud.")
    with watching(stack, [BAKER], "[monitoring]\nmass_change_least = 1\n", WITH_SEARCH) as book:
        book.onboard(BAKER)
        book.providers.world = replace(book.providers.world, articles=[fraud])
        book.register(replace(BAKER, officers=[*BAKER.officers, Person("Nell Quarrington")]))
        book.monitor(recheck=True)
        assert book.customer(BAKER).held_since
        book.monitor("releases", reason="The register served bad data.", dismiss=True)
        book.monitor(recheck=True)
        assert [reason.code for reason in book.customer(BAKER).unresolved] == ["adverse_finding"]
