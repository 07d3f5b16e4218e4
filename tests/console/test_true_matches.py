"""One listed party, an offered clearance, a true match and its links, as the console shows them."""

import html
import re
from dataclasses import replace

import pytest

from kyb.domain.run.same_party import by_listed_party
from kyb.domain.run.screening import Hit
from kyb.screening.entry import Entry
from kyb_cli.own_lists import send_list
from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import Listed, World
from tests.console.test_pages import headline, section, words
from tests.support.acme import ACME, ADA
from tests.support.world import inhabit

SISTER = replace(ACME, name="BIRCHWHISTLE DAIRY LTD", number="99000002")


def submit(web, page, button, **typed):
    [form] = [each for each in re.findall(r"<form.*?</form>", page, re.DOTALL) if button in each]
    fields = {name: [text] for name, text in typed.items()}
    for name, value in re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return web.post(re.search(r'action="([^"]*)"', form)[1], data=fields, follow_redirects=True).text


def test_an_offer_is_taken_up_and_a_party_on_two_lists_is_confirmed_at_once(stack):
    web = make_application(Desk(stack.client), "key").test_client()
    entry = Entry(id="1", kind="person", names=(ADA.name,), birth_dates=(ADA.born,), topic="own_list")
    send_list(stack.client, "deny", [entry], force=False)
    with inhabit(stack, World([ACME, SISTER], listed=[Listed(ADA)])):
        first, second = (stack.run({"name": it.name, "country": "GB"}) for it in (ACME, SISTER))

    def case_page(run):
        return web.get(f"/cases/{stack.client.customer(run.customer_id).open_case_id}").text

    stack.client.clear(first.run_id, first.screening.hits[0].id, "Another passport.")
    offered = submit(web, case_page(second), "Clear it here for the same reason")
    [taken_up] = stack.client.customer(second.customer_id).clearances
    assert taken_up.reason.endswith("Another passport.")
    assert "Clear it here" not in offered

    stack.client.withdraw(first.run_id, first.screening.hits[0].id, "It was forged.")
    assert "2 entries are plainly one listed party" in case_page(first)
    submit(web, case_page(first), "Confirm a true match", reason="The same passport.")
    assert len(stack.client.customer(first.customer_id).true_matches) == 2
    assert f"{ACME.name} Restricted {ADA.name}" in words(section(case_page(second), "links"))

    page = web.get(f"/customers/{first.customer_id}").text
    assert headline(page) == "Restricted: a true match"
    submit(web, page, "Lift it", reason="Delisted.")
    assert stack.client.customer(first.customer_id).status == "applicant"


def hit(list_name, name, *born, kind="person"):
    entry = {"kind": kind, "names": [name], "birth_dates": born}
    described = {"party": "p", "party_name": name, "entry_id": "1", "matched_name": name, "entry_hash": ""}
    return Hit(id=list_name, list=list_name, score=1, status="potential", entry=entry, **described)


@pytest.mark.parametrize(
    ("one", "other", "groups"),
    [
        (hit("un", "VEL, Ra", "1961"), hit("uk", "Ra Vel", "21/08/1961"), 1),
        (hit("un", "VEL, Ra", "1961"), hit("uk", "Ra Vel", "1975"), 2),
        (hit("un", "VEL, Ra", "1961"), hit("uk", "Ra Vel"), 2),
        (hit("un", "VEL, Ra", "1961"), hit("un", "Ra Vel", "1961"), 2),
        (hit("un", "OOO Zorvik", kind="company"), hit("uk", "ZORVIK LLC", kind="company"), 1),
    ],
)
def test_only_entries_that_are_plainly_one_party_stand_together(one, other, groups):
    assert len(by_listed_party([one, other])) == groups
