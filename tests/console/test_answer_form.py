"""The customer's page with scripts off: each press sends the form's fields, as a browser would."""

import io
from html.parser import HTMLParser

import pytest
from werkzeug.datastructures import MultiDict

from kyb.api.client import path
from kyb_console.application import make_application
from kyb_console.desk import Desk
from tests.support.documents import PNG

ANN = {"name-1": "Ann Reuter", "pct-1": "100", "birth_date-1": "1970-05-21"}


class Visit(HTMLParser):
    def __init__(self, office):
        super().__init__()
        self.office, self.web = office, make_application(Desk(office.client), "key").test_client()
        self.customer_id = office.run({"name": "Acme Limited", "country": "DE"}).customer_id
        self._read(self.web.get(self.new_link()))

    def new_link(self):
        return "/answer/" + self.office.client.post(path("customers", self.customer_id, "link"))["token"]

    def press(self, button, value, typed=None):
        sent = self.fields.copy()
        for name, values in MultiDict((typed or {}) | {button: value}).lists():
            sent.setlist(name, values)
        reply = self.web.post(self.action, data=sent)
        self._read(self.web.post(reply.location, data=sent) if reply.status_code == 307 else reply)
        return self.text

    def answered(self):
        assert self.office.workflow.wait()
        return self.office.client.customer(self.customer_id)

    def _read(self, reply):
        self.status, self.text, self.fields = reply.status_code, reply.text, MultiDict()
        self.feed(reply.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_unticked = given.get("type") in ("checkbox", "radio") and "checked" not in given
        if tag == "form":
            self.action = given["action"]
        if tag in ("select", "input"):
            self.field = given["name"]
        if (tag == "input" and "value" in given and not is_unticked) or "selected" in given:
            self.fields.add(self.field, given["value"])


@pytest.fixture
def visit(stack):
    return Visit(stack)


def test_a_plain_answer_is_checked_and_sent_once_however_often_it_is_tapped(visit):
    assert "empty" in visit.press("step", "check")
    checked = visit.press("step", "check", ANN | {"description": "We bake bread.", "countries": "France"})
    assert ("Is something missing" in checked, visit.answered().people) == (False, ())
    fields = visit.fields
    for _ in range(2):
        visit.fields = fields
        thanks = visit.press("step", "send")
        assert ("Thank you" in thanks, "Ann Reuter" in thanks) == (True, True)
    visit.fields = fields
    assert "has not been sent" in visit.press("step", "send", {"message": "More."})
    customer = visit.answered()
    assert ([party.pct for party in customer.people], customer.business.countries) == ([100], ("FR",))


def test_what_looks_incomplete_is_asked_about_before_the_link_is_spent(visit):
    visit.press("add", "0", ANN)
    bo = {"name-2": "Bo Lind", "birth_date-2": "1980-01-02"}
    for typed, said in [
        ({"pct-1": "60", "pct-2": "4"}, "64%, not 100%"),
        ({"pct-1": "0.6", "pct-2": "0,4"}, "50 for a half"),
        ({"pct-1": "60", "pct-2": "60"}, "add up to 120%"),
        ({"pct-2": "0"}, "Leave it empty if you do not know"),
        ({"pct-2": ""}, "Bo Lind has no share"),
        ({"pct-2": "40", "birth_date-2": ""}, "Bo Lind has no date of birth"),
    ]:
        assert said in visit.press("step", "send", bo | typed)
    assert visit.answered().people == ()
    assert "Thank you" in visit.press("step", "send", {"confirmed": "on"})


def test_each_organisation_is_asked_about_by_its_kind(visit):
    visit.press("step", "edit", {"name-1": "Holm Ltd", "kind-1": "company", "pct-1": "100"})
    assert "No owner of Holm Ltd is named" in visit.press("step", "check")
    form = visit.press("step", "edit", {"name-2": "Holm Family Trust", "kind-2": "trust", "pct-2": "100"})
    assert ("Who is behind Holm Family Trust" in form, "pct-3" in visit.fields) == (True, False)
    ann = {"name-3": "Ann Reuter", "roles-3": "settlor", "birth_date-3": "1970-05-21"}
    assert "No trustee of Holm Family Trust" in visit.press("step", "check", ann)
    assert "Thank you" in visit.press(
        "step", "send", {"roles-3": ["settlor", "trustee"], "ends-2": "dispersed"}
    )
    assert [(it.owns, it.entity_kind, it.ends, it.roles) for it in visit.answered().people] == [
        (None, None, None, ("owner",)),
        ("Holm Ltd", "trust", "dispersed", ("owner",)),
        ("Holm Family Trust", None, None, ("settlor", "trustee")),
    ]


def test_files_add_up_and_a_refused_one_leaves_the_list(visit):
    for name, content in [("wrong.png", PNG + b"1"), ("a.exe", b"MZ\0\0\x90"), ("scan.png", PNG)]:
        visit.press("step", "edit", {"file": [(io.BytesIO(content), name)]})
    visit.press("remove_file", visit.fields["staged"].split()[0])
    refused = visit.press("step", "send", {"description": "Kept."})
    assert (visit.status, "could not take “a.exe”" in refused, "Kept." in refused) == (400, True, True)
    fields = visit.fields
    for _ in range(2):
        visit.fields = fields
        assert visit.press("step", "send").count("scan.png") == 1
    assert [document.name for document in visit.answered().documents] == ["scan.png"]


def test_what_was_typed_goes_on_to_a_new_link(visit):
    visit.press("step", "check", {"kind-0": "sole_trader", **ANN})
    link = visit.new_link()
    assert ("Ann Reuter" in visit.press("step", "send"), visit.status) == (True, 404)
    visit.press("new_link", f"https://kyb.example{link}")
    assert "Thank you" in visit.press("step", "send")
    assert visit.answered().entity_kind == "sole_trader"


def test_a_real_customers_link_does_not_work_in_the_demo(visit, open_console):
    with open_console(demo_names=("Any",)):
        visit.press("step", "send", {"message": "Hello."})
    assert visit.status == 409
