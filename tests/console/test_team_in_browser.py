"""A team in Chromium: a real OpenID provider, and two instances of the hosted console that answer in turn."""

import time
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from kyb_console.signin import sessions
from kyb_local.demo import Listed, World
from tests.console.browsing import audit, decide, expect_standing, press, write
from tests.console.hosting import host
from tests.support.acme import ACME, REQUEST
from tests.support.world import inhabit


@pytest.fixture(scope="module")
def hosted(tmp_path_factory, issuer):
    with host(tmp_path_factory.mktemp("hosted"), issuer) as stack:
        yield stack


@pytest.fixture
def signed_in(new_page, hosted):
    def open_as(name, path):
        page = new_page()
        page.goto(hosted.address + path)
        sign_in_at_provider(page, name)
        return page

    return open_as


def sign_in_at_provider(page, name):
    page.get_by_label("Subject").fill(name)
    press(page, "Authorize")
    expect(page.locator(".masthead")).to_contain_text(f"{name}@firm.example")


def test_of_two_analysts_on_one_case_the_second_is_told_of_the_first_and_loses_nothing(hosted, signed_in):
    hosted.run(REQUEST | {"reference": "shared"})
    case = f"/cases/{hosted.client.customer('shared').open_case_id}"
    ann, ben = signed_in("ann", case), signed_in("ben", case)
    press(ann, "Take")
    expect(ann.locator("#case")).to_contain_text("It is yours.")

    decide(ben, "Reject", "No register knows it.")
    expect(ben.get_by_role("alert")).to_contain_text("has changed since you looked")
    expect(ben.locator("#missed")).to_contain_text("Took the case.")
    expect(ben.locator("#case")).to_contain_text("ann@firm.example has it.")
    expect(ben.locator("#decide textarea")).to_have_value("No register knows it.")
    assert hosted.client.customer("shared").status == "applicant"

    signed_in("val", "/")
    for wrong, why in (("bne@firm.example", "Nobody has signed in as"), ("val@firm.example", "a viewer")):
        write(ann, "Assign to a colleague", wrong).click()
        expect(ann.get_by_role("alert")).to_contain_text(why)
    write(ann, "Assign to a colleague", "Ben@firm.example").click()
    write(ann, "Add a note", "Yours, as agreed.").click()
    expect(ann.locator("#history")).to_contain_text("ann@firm.example")
    ben.goto(f"{hosted.address}/?view=mine")
    ben.locator("[data-row]").click()
    expect(ben.locator("#history")).to_contain_text("Yours, as agreed.")
    press(ben, "Release")
    expect(ben.locator("#case")).to_contain_text("Nobody has it.")


def test_a_confirmed_hit_is_cleared_only_when_a_second_person_agrees(hosted, signed_in):
    with inhabit(hosted, World([ACME], listed=[Listed(ACME)]), KYB_SOURCES="companies_house,ofac_sdn"):
        hosted.run(REQUEST | {"reference": "listed"})
    cat = signed_in("cat", f"/cases/{hosted.client.customer('listed').open_case_id}")
    expect(cat.locator(".concern > form")).to_contain_text("This will be only a proposal.")
    cat.get_by_label("Why this is not the listed party").fill("The list mistyped the number.")
    press(cat, "Clear as a false hit")
    expect_standing(cat, "Waiting for a second person")
    expect(cat.get_by_text("Take your proposal back")).to_be_visible()
    expect(cat.get_by_label("Why you agree")).to_have_count(0)
    assert hosted.client.customer("listed").clearances == ()

    dan = signed_in("dan", "/proposals")
    expect(dan.locator("#queue")).to_contain_text("cat@firm.example proposes to clear the hit on ACME")
    audit(dan)
    dan.locator("[data-row]").click()
    dan.get_by_label("Why you agree").fill("The publisher says so too.")
    audit(dan)
    press(dan, "Confirm")
    expect(dan.locator("#done")).to_contain_text("as cat@firm.example proposed")
    [clearance] = hosted.client.customer("listed").clearances
    assert (clearance.proposed_by_name, clearance.by_name) == ("cat@firm.example", "dan@firm.example")


def test_an_expired_sign_in_keeps_the_form_and_signing_out_ends_the_session(hosted, signed_in):
    customer = f"/customers/{hosted.run(REQUEST | {'reference': 'late'}).customer_id}"
    ann = signed_in("ann", customer)
    with patch("kyb.storage.sessions.time") as clock:
        clock.time.return_value = time.time() + sessions.LIFE_S + 1
        write(ann, "Add a note", "Rang them twice.").click()
        expect(ann.get_by_role("heading", level=1)).to_contain_text("sign-in has ended")
    audit(ann)

    with ann.expect_popup() as other_tab:
        ann.get_by_role("link", name="sign in again").click()
    sign_in_at_provider(other_tab.value, "ann")
    press(ann, "Send it again")
    expect(ann.locator("#history")).to_contain_text("Rang them twice.")

    press(ann, "Sign out")
    expect(ann.get_by_role("heading", level=1)).to_contain_text("signed out")
    audit(ann)
    ann.goto(hosted.address + customer)
    assert ann.url.startswith(hosted.issuer)


def test_a_draft_lasts_until_the_server_has_it_and_never_passes_to_another_person(hosted, signed_in):
    page = signed_in("ann", f"/customers/{hosted.run(REQUEST | {'reference': 'draft'}).customer_id}")
    reason, level = (page.locator(f"[action$='/rating'] {field}") for field in ("textarea", "select"))
    page.route("**/rating", lambda route: route.abort("connectionrefused"))
    send = write(page, "Set the rating", "It trades in cash.")
    level.select_option("medium")
    send.click()
    page.wait_for_url("chrome-error://**")
    page.go_back()
    page.reload()
    expect(reason).to_have_value("It trades in cash.")
    expect(level).to_have_value("medium")

    write(page, "Add a note", "Rang them.").click()
    expect(page.locator("main")).to_contain_text("Rang them.")
    expect(page.locator("[action$='/notes'] textarea")).to_have_value("")
    expect(reason).to_have_value("It trades in cash.")

    page.context.clear_cookies()
    page.reload()
    sign_in_at_provider(page, "ben")
    expect(reason).to_have_value("")
