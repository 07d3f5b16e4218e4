"""What the console's pages say, read without a browser."""

import html
import re
import time
from datetime import timedelta

import pytest

from kyb.api.documents import attach_file
from kyb.domain.value import now
from kyb.settings import load_settings
from kyb.sources.catalog import CATALOG
from kyb.storage import shared
from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import DEMO_WORLD, World
from tests.console.browsing import DEMO
from tests.support.acme import ACME, REQUEST
from tests.support.world import inhabit

RAW_CODE = re.compile(r"\b[a-z]+_[a-z_]+\b|\b[rk]-[0-9a-f]{20}|`")


@pytest.fixture
def web(stack):
    return make_application(Desk(stack.client), "key").test_client()


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def section(page, id):
    return re.search(rf'<section id="{id}".*?</section>', page, re.DOTALL)[0]


def headline(page):
    return words(re.search(r'class="card verdict.*?<h2.*?</h2>', page, re.DOTALL)[0].partition(">")[2])


def rows(reply):
    return re.findall(r"data-row><bdi>(.*?)</bdi>", reply.text)


def test_the_queue_is_filtered_and_searched_and_hides_invented_customers(stack, web):
    stack.run({"name": "Fenwick Print Ltd", "country": "GB", "trading_names": ["Inky Fingers"]})
    stack.run({"name": "Kawa Shoji KK", "country": "JP"})
    stack.is_demo = True
    stack.configure({})
    stack.run(DEMO["clean"])
    assert sorted(rows(web.get("/"))) == ["Fenwick Print Ltd", "Kawa Shoji KK"]
    assert "Invented for the demo" in web.get("/?demo=show").text
    for query in ("q=fenwick print limited", "q=inky fingers", "country=United Kingdom"):
        assert rows(web.get(f"/?{query}")) == ["Fenwick Print Ltd"]
    for query in ("risk=critical", "view=mine", "view=closed", "opened_to=2020-01-01", "q=Fenwick 2"):
        assert rows(web.get(f"/?{query}")) == []
    refused = web.get("/?country=Narnia")
    assert (refused.status_code, "country is not" in refused.text) == (400, True)


def test_an_old_run_and_its_dossier_lead_with_the_rejection_that_came_later(stack, web):
    with inhabit(stack, World([ACME]), KYB_SOURCES="companies_house,ofac_sdn"):
        first = stack.run(REQUEST).run_id
        assert headline(web.get(f"/runs/{first}").text) == "Clear"
        stack.client.decide(first, "reject", "Forged papers.")
        second = stack.run(REQUEST).run_id
    for page in (web.get(f"/runs/{first}").text, stack.client.export(first, "html")[1].decode()):
        assert (headline(page), "This check is superseded" in page) == ("Rejected", True)
    page = web.get(f"/runs/{second}").text
    assert "Forged papers." in section(page, "decisions")
    assert "superseded" not in page
    assert not RAW_CODE.findall(words(section(page, "verdict")))


def test_a_relationship_is_held_ended_and_shown_as_it_was(stack, web):
    here = f"/customers/{stack.run(REQUEST).customer_id}"
    blank = web.post(f"{here}/hold", data={"reason": " "})
    assert (blank.status_code, 'id="reason-fault"' in blank.text) == (400, True)
    assert web.get(f"{here}/hold").location == here

    web.post(f"{here}/hold", data={"reason": "A court asked.", "last_entry": 1})
    stale = web.post(f"{here}/closure", data={"reason": "They left.", "last_entry": 1})
    assert (stale.status_code, "They left." in stale.text) == (409, True)
    page = web.post(
        f"{here}/closure", data={"reason": "They left.", "last_entry": 2}, follow_redirects=True
    ).text
    assert (headline(page), "Release the legal hold" in page) == ("The relationship has ended", True)
    assert not RAW_CODE.findall(words(section(page, "history")))

    today = now().date()
    assert 'method="post"' not in section(web.get(f"{here}?as_of={today}").text, "facts")
    assert "Nothing was known" in web.get(f"{here}?as_of={today - timedelta(days=2)}").text
    assert "Write the day as" in web.get(f"{here}?as_of=yesterday").text


def test_clear_cases_are_approved_together_and_any_other_is_named(stack, web, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('[decisions]\nacceptance = "person"\n')
    with inhabit(stack, World([ACME]), KYB_SOURCES="companies_house,ofac_sdn", KYB_POLICY=str(policy)):
        stack.run(REQUEST)
        stack.run({"name": "Kawa Shoji KK", "country": "JP"})
    assert rows(web.get("/?view=to_accept")) == [ACME.name]
    names = {case.case_id: case.name for case in stack.client.cases()}
    done = words(web.post("/approvals", data={"case": list(names), "reason": "Read.", **names}).text)
    assert re.search("1 customer approved. These were left out: Kawa Shoji KK ?: It is not clear", done)
    assert rows(web.get("/customers?status=active")) == [ACME.name]
    assert rows(web.get("/customers?rating=low&country=gb&review_from=2020-01-01")) == [ACME.name]
    assert rows(web.get("/customers?rating=high")) == rows(web.get("/customers?review_to=2020-01-01")) == []


def test_each_holding_links_to_a_reply_that_names_its_holder(stack, web):
    with inhabit(stack, DEMO_WORLD):
        page = web.get(f"/runs/{stack.run(DEMO['jersey-chain']).run_id}").text
    holdings = section(page, "ownership").partition("with sources</summary>")[2]
    links = re.findall(r'<th scope="row">(.*?)</th>.*?href="#(reply-\d+)"', holdings, re.DOTALL)
    assert len(links) >= 2
    for holder, reply in links:
        assert holder in re.search(rf'id="{reply}".*?</pre>', page, re.DOTALL)[0]
    assert 'href="#gaps"' in section(page, "verdict")


def test_a_source_that_refuses_us_is_shown_as_failing_until_a_test_of_it_passes(stack, web):
    def state(reply):
        return words(re.search(r'<tr id="companies_house">.*?</tr>', reply.text, re.DOTALL)[0])

    with inhabit(stack, DEMO_WORLD) as providers:
        providers.override("companies_house", 401, times=1)
        failed = web.post("/sources/probes", data={"source": "companies_house"})
        assert "Companies House failed the test" in failed.text
        assert re.search("Failing.*Last error", state(web.get("/sources")))
        passed = web.post("/sources/probes", data={"source": "companies_house"})
    assert re.search("Working.*Last success", state(passed))
    assert "`" not in passed.text


def test_a_finding_is_dismissed_and_reinstated(stack, web):
    with inhabit(stack, DEMO_WORLD):
        result = stack.run(DEMO["adverse-news"])
    here = f"/runs/{result.run_id}"
    for finding in result.research.findings:
        sent = {"finding_id": finding.id, "reason": "Long settled."}
        page = web.post(f"{here}/dismissals", data=sent, follow_redirects=True).text
    assert headline(page) == "Nothing is left open: ready for a decision"
    assert "Long settled." in section(page, "research")
    sent = {"finding_id": result.research.findings[0].id, "reason": "It is not."}
    assert (
        headline(web.post(f"{here}/reinstatements", data=sent, follow_redirects=True).text)
        == "Review required"
    )


def test_the_overview_is_narrowed_to_a_period_and_downloaded(stack, web):
    stack.run(REQUEST)
    whole = web.get("/overview").text
    assert "0 of 1 new customers" in whole
    assert not RAW_CODE.search(words(whole.partition("<main")[2]))
    earlier = web.get("/overview?to=2020-01-01").text
    assert "0 of 0 new customers" in earlier
    assert "United Kingdom 1 100%" in words(section(earlier, "country"))
    workbook, file = (web.get(address) for address in re.findall(r'href="(/overview\.[^"]*)"', earlier))
    assert (workbook.data[:2], "0 of 0 new customers" in file.text) == (b"PK", True)
    for query, said in (
        ("from=2026-02-02&to=2026-02-01", "ends before it starts"),
        ("to=May", "Write the day"),
    ):
        refused = web.get(f"/overview?{query}")
        assert (refused.status_code, said in refused.text) == (400, True)


def test_a_run_that_waits_for_a_quota_says_whose(stack, web):
    with inhabit(stack, World([ACME])) as providers:
        provider = CATALOG["companies_house"].provider(load_settings(providers.environment))
        shared.pause(provider, 60)
        run_id = stack.client.start(REQUEST)
        while not (result := stack.client.result(run_id)).waiting_for and not result.finished_at:
            time.sleep(0.02)
        waiting = web.get(f"/runs/{run_id}").text
        shared.pause(provider, -2)
        assert stack.client.wait(run_id).assessment.outcome == "clear"
    assert "Waiting for Companies House" in waiting
    assert "waiting_for" not in stack.client.get(f"/v1/runs/{run_id}")


def test_a_case_points_to_its_document_and_shows_each_holder_once(stack, web):
    people = [{"name": "Ada Quillon", "pct": 100}, {"name": "Ben Marrow", "roles": ["director"]}]
    request = DEMO["german-answer"] | {"people": people}
    with inhabit(stack, DEMO_WORLD):
        stack.run(request)
        case = f"/cases/{stack.client.customer(request['reference']).open_case_id}"
        assert "Compare with the documents" not in web.get(case).text
        listing = f"Shareholders of {request['name']}\nAda Quillon 100%"
        attach_file(stack.client, request["reference"], "list.txt", listing.encode())
    page = web.get(case).text
    assert "Compare with the documents" in page
    headings = re.findall(r'<th scope="row"><bdi>(.*?)</bdi>', section(page, "documents"))
    assert headings == ["Ada Quillon", "Ben Marrow"]


def test_the_demos_companies_are_not_linked_by_an_address():
    addresses = [firm.address for firm in DEMO_WORLD.firms]
    assert len(set(addresses)) == len(addresses)
