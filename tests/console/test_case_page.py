"""A case's page, as two signed-in people work it. The API's real handlers run over services in memory."""

import re
from html.parser import HTMLParser
from unittest.mock import patch

import httpx
import pytest
from werkzeug.datastructures import MultiDict
from werkzeug.http import parse_options_header

from kyb.api.client import Client
from kyb.api.proxy import authorizer_of, to_event, to_response
from kyb.customers import show
from kyb.domain.actor import Actor
from kyb.domain.customer.attachment import TEXT, Attachment, as_attachment
from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import Person
from tests.console.test_pages import headline, rows, section, words
from tests.sequences.cast import (
    ACME,
    ALDER,
    BIRCH,
    CEDAR,
    EITHER_ACME,
    MULLER,
    OTHER_ACME,
    XAVER,
    fined,
    owner,
)
from tests.sequences.office import Office

AN_ID = re.compile(r"\b[hrfdck]-[0-9a-f]{12}|proposal \d")


@pytest.fixture
def office():
    with Office() as office:
        yield office
    assert not office.failures


class Forms(HTMLParser):
    """Each button's label, with what a browser would send, and where, if it were pressed."""

    def __init__(self, page):
        super().__init__()
        self.buttons, self._button = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        is_unticked = given.get("type") == "checkbox" and "checked" not in given
        if tag == "form":
            self._action, self._fields = given["action"], []
        elif tag == "button" and "disabled" not in given:
            self._button = [(given["name"], given.get("value", ""))] if "name" in given else []
        elif tag in ("input", "textarea") and "name" in given and not is_unticked:
            self._fields.append((given["name"], given.get("value", "")))

    def handle_data(self, text):
        if self._button is not None:
            self.buttons.setdefault(text.strip(), (self._action, self._fields + self._button))
            self._button = None


class Seat:
    def __init__(self, office, name, role):
        actor = Actor(id=f"oidc:firm#{name}", name=name, roles=(role,))
        transport = httpx.MockTransport(
            lambda sent: to_response(office.invoke("api", to_event(sent, authorizer_of(actor))))
        )
        self.client = Client(httpx.Client(base_url="https://kyb.local", transport=transport))
        application = make_application(Desk(self.client, actor=actor), "key")
        application.testing = True
        self.office, self.web = office, application.test_client()

    def open(self, address):
        self.reply = self.web.get(address, follow_redirects=True)
        return self

    def open_case(self, run):
        return self.open(f"/cases/{self.office.customer(run)['cases'][-1]['case_id']}")

    def press(self, label, reason=None, **typed):
        action, fields = Forms(self.page).buttons[label]
        sent = MultiDict(fields)
        for name, value in (typed | ({"reason": reason} if reason else {})).items():
            sent.setlist(name, value if isinstance(value, list) else [value])
        self.reply = self.web.post(action, data=sent)
        self.office.drain()
        return self.open(self.reply.location) if self.reply.status_code == 303 else self

    @property
    def page(self):
        return self.reply.text

    @property
    def text(self):
        return words(self.page.partition("<main")[2].replace("<bdi>", "").replace("</bdi>", ""))

    @property
    def done(self):
        return words(re.search(r'id="done">(.*?)</div>', self.page, re.DOTALL)[1])


@pytest.fixture
def ann(office):
    return Seat(office, "ann", "analyst")


@pytest.fixture
def dan(office):
    return Seat(office, "dan", "approver")


def with_hits(office, count):
    office.outside.listed = {Person(XAVER.name, f"1970-{n + 1:02}"): 90001 + n for n in range(count)}
    office.refresh_lists()
    return office.check(ALDER, "one", [XAVER])


def hit_ids(run):
    return [hit["id"] for hit in run["screening"]["hits"]]


def test_a_partys_four_hits_take_one_reason_and_two_clicks(office, ann, dan):
    run = with_hits(office, 4)
    ann.open_case(run)
    assert (ann.page.count('class="card concern'), ann.page.count('class="compare')) == (1, 4)
    assert "Approve" not in Forms(ann.page).buttons
    assert "This will leave nothing open." in ann.text
    assert rows(ann.web.get("/?view=ready")) == []

    ann.press("Clear the ticked hits", "Passport seen.")
    assert (ann.done.count(f"Cleared the hit on {XAVER.name}"), "left nothing open" in ann.done) == (4, True)
    assert headline(ann.page) == "Nothing is left open: ready for a decision"
    assert rows(ann.web.get("/?view=ready")) == [ALDER.name]
    assert "0 open hits" in ann.web.get(f"/runs/{run['run_id']}").text
    assert not AN_ID.search(ann.text)

    assert "This will be only a proposal. Approving a high-risk case takes two people." in ann.text
    ann.press("Approve the customer")
    assert "Nothing is left open. Passport seen." in dan.open_case(run).text
    assert "closed the case and made the customer active" in dan.press("Confirm", "Agreed.").done
    assert "Nothing is left open. Passport seen." in section(dan.page, "history")


def test_a_true_match_says_beforehand_that_it_restricts(office, ann):
    assert (
        "This will close the case and leave the customer restricted."
        in ann.open_case(with_hits(office, 1)).text
    )
    assert (
        "closed the case and left the customer restricted"
        in ann.press("Confirm a true match", "It is he.").done
    )


def test_only_the_ticked_hits_are_cleared_and_none_ticked_is_refused(office, ann):
    run = with_hits(office, 2)
    ann.open_case(run).press("Clear the ticked hits", "Seen.", **{"hit_ids[]": [""]})
    assert (ann.reply.status_code, "Tick at least one" in ann.text, "Seen." in ann.text) == (400, True, True)
    ann.press("Clear the ticked hits", "Seen.", **{"hit_ids[]": hit_ids(run)[:1]})
    assert "left 1 concern open" in ann.done
    ann.press("Withdraw the clearance", "Too quick.")
    assert office.customer(run)["clearances"] == []


def test_several_hits_are_cleared_all_or_not_at_all_and_once(office):
    run = with_hits(office, 3)
    first, second, third = hit_ids(run)
    office.post(f"runs/{run['run_id']}/clearances", hit_id=third, reason="Alone.")
    for refused in ([first, third], [first, "h-absent"]):
        assert office.on_run(run, "clearances/batch", hit_ids=refused).is_refused
    assert office.customer(run)["last_entry"] == 2
    for sent in ({"hit_ids": [first, second], "last_entry": 2},) * 2 + ({"hit_ids": [second, first]},):
        assert len(office.on_run(run, "clearances/batch", **sent)["clearances"]) == 2
    assert office.customer(run)["last_entry"] == 4


def test_a_second_person_declines_and_confirms_several_proposals_at_once(tmp_path):
    (tmp_path / "policy.toml").write_text('[four_eyes]\nalways = ["clear_hit"]')
    with Office({"KYB_POLICY": str(tmp_path / "policy.toml")}) as office:
        ann, dan, run = Seat(office, "ann", "analyst"), Seat(office, "dan", "approver"), with_hits(office, 2)
        assert "This will be only a proposal" in ann.open_case(run).text
        assert "changes nothing until" in ann.press("Clear the ticked hits", "Looks false.").done
        assert f"proposes to clear the hit on {XAVER.name}" in dan.open("/proposals").text
        dan.open_case(run).press("Decline", "Get the passport.")
        ann.open_case(run).press("Clear the ticked hits", "Passport seen.")
        dan.open_case(run).press("Confirm all 2", "I saw it too.")
        assert (len(office.customer(run)["clearances"]), dan.done.count("as ann proposed")) == (2, 2)
        for said in ("Declined the proposal to clear the hit on", "Get the passport.", "Passport seen."):
            assert said in words(section(dan.page, "history"))
        assert not AN_ID.search(dan.text)


def test_a_proposal_that_is_taken_back_or_voided_leaves_its_trace(office, ann):
    ann.open_case(office.check(CEDAR, "one")).press("Approve", "Sound after all.")
    assert "Took back the proposal to approve the customer" in ann.press("Take it back", "Not sure.").done
    ann.press("Approve", "Sure now.")
    assert (
        "A new check will void the proposal to approve the customer" in ann.text.partition("Check again")[0]
    )
    assert "voided the proposal to approve the customer" in ann.press("Check again").done


@pytest.mark.parametrize("decision", ["approve", "reject", "escalate"])
@pytest.mark.parametrize("by", ["analyst", "approver", "viewer"])
def test_a_dry_run_stores_nothing_and_tells_what_the_act_then_does(office, decision, by):
    run = office.check(CEDAR, "one")
    office.decide(run, "approve", "other analyst")
    before = office.customer(run)
    forecast = office.call("GET", "customers/one/forecasts", by)["acts"][decision]
    assert office.customer(run) == before
    reply = office.decide(run, decision, by)
    assert forecast["refusal"] == (reply.body["detail"] if reply.is_refused else None)
    assert forecast["effects"] == [entry["effects"] for entry in office.customer(run)["timeline"][2:]]


def test_an_approval_says_what_it_accepts_and_a_finding_is_dismissed_and_reinstated(office, ann):
    office.outside.report(fined(ALDER))
    ann.open_case(office.check(ALDER, "one"))
    assert ("was fined for fraud" in ann.text, "Decided" in ann.text) == (True, False)
    assert "This will accept 1 concern, close the case and make the customer active." in ann.text
    assert "Dismissed the finding (fraud" in ann.press("Dismiss this finding", "Paid.").done
    assert headline(ann.press("Reinstate it", "Not paid.").page) == "Review required"


def test_escalating_a_rejected_customer_shows_at_the_top(office, ann):
    run = office.check(CEDAR, "one")
    ann.open_case(run).press("Reject", "Insolvent.")
    assert (headline(ann.page), "Left open Company insolvent." in ann.text) == ("Rejected", True)
    ann.open(f"/customers/{run['customer_id']}").press("Escalate", "They object.")
    assert "opened a case and handed the case to an approver" in ann.done
    assert headline(ann.page) == "Rejected. Escalated: an approver must decide"


def test_a_closed_customer_says_why_it_cannot_be_erased_and_is_reopened(office, ann):
    ann.open(f"/customers/{office.check(ALDER, 'one')['customer_id']}").press("End it", "They left.")
    assert "cannot be erased. The relationship ended on 2027-01-04, and retention lasts until" in ann.text
    assert "This will make the customer an applicant again." in ann.text
    assert "Reopened the relationship." in ann.press("Reopen and check again", "They are back.").done


def test_a_reference_is_moved_from_the_case_that_it_opened(office, ann):
    office.check(ALDER, "one")
    ann.open_case(office.check(BIRCH, "one")).press("Move the reference", "It took the business over.")
    assert office.customer("one")["name"] == BIRCH.name


def test_a_namesake_is_chosen_on_the_case_and_the_choice_corrected(office, ann):
    run = office.check(EITHER_ACME, "one")
    ann.open_case(run).press("Choose")
    chosen = office.customer("one")
    ann.open(f"/customers/{chosen['customer_id']}")
    ann.open(re.search(r'href="([^"#]+)[^>]*>Correct the choice', ann.page)[1])
    ann.press("Correct the choice", "The other one applied.")
    assert {chosen["number"], office.customer("one")["number"]} == {ACME.number, OTHER_ACME.number}


def test_entries_name_what_lies_further_back_and_an_early_run_still_opens(office, ann):
    run = with_hits(office, 1)
    office.on_run(run, "clearances", hit_id=hit_ids(run)[0])
    office.decide(run, "approve")
    for number in range(3):
        office.post("customers/one/notes", text=f"Note {number}.")
    with patch.object(show, "PAGE_ENTRIES", 2), patch.object(show.timeline_page, "__defaults__", (2,)):
        ann.open("/customers/one")
        assert (f"cleared the hit on {XAVER.name}" in ann.text, "Note 0." in ann.text) == (True, False)
        ann.open(re.search(r'href="([^"]+)" rel="next"', ann.page)[1])
        assert "Approved the customer on the check of 4 Jan 2027" in ann.text
        assert "What this check concluded" in ann.open(f"/runs/{run['run_id']}").text


def test_an_earlier_day_shows_its_link_and_answers_show_their_shares(office, ann):
    run = office.check(MULLER, "one")
    office.post("customers/one/link", days=2)
    office.wait(5)
    assert "link works until" in ann.open("/customers/one?as_of=2027-01-04").text
    assert "link expired" in ann.open("/customers/one").text
    assert re.search(r"points? in all. Medium starts at \d, and high at \d", ann.text)
    for pct in (100, 60):
        office.answer(run, owner(XAVER) | {"pct": pct})
        office.drain()
    assert re.search(r"\(owner, 60%\).*\(owner, 100%\)", ann.open("/customers/one").text)


def test_a_viewer_is_told_so_and_offered_no_form(office):
    val = Seat(office, "val", "viewer").open_case(with_hits(office, 1))
    assert ("You are a viewer" in val.text, set(Forms(val.page).buttons)) == (True, {"Sign out"})
    assert (val.open("/new").reply.status_code, "You are a viewer" in val.text) == (403, True)


def test_a_finding_that_an_approval_accepted_is_dismissed_on_the_customers_page(office, ann):
    office.outside.report(fined(ALDER))
    office.decide(office.check(ALDER, "one"), "approve")
    assert "Dismissed the finding" in ann.open("/customers/one").press("Dismiss it", "Overturned.").done


def test_an_imported_customer_opens_before_its_first_check_has_ended(office, ann):
    office.move_in(ALDER, "one")
    assert "cannot be erased" in ann.open("/customers/one").text


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [("Μετοχολόγιο.txt", "Μετοχολόγιο.txt"), ("शेयर सूची.txt", "शेयर-सूची.txt"), ("???.txt", "d-1.txt")],
)
def test_a_document_keeps_its_name_in_any_script(name, saved_as):
    document = Attachment.model_construct(document_id="d-1", name=name, media_type=TEXT)
    header = as_attachment(document.file_name)
    assert (header.isascii(), parse_options_header(header)[1]["filename"]) == (True, saved_as)


def test_an_impossible_day_is_refused_in_our_own_words(office, ann):
    born = office.post(
        "runs", name="Acme", country="GB", people=[{"name": "A B", "birth_date": "1970-21-05"}]
    )
    assert "the order is year, month, day" in born.body["detail"]
    assert "write year, month and day" in ann.open("/?opened_from=2026-02-30").text
