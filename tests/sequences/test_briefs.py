"""What a model needs before its suggestion takes the place of code's."""

import pytest

from kyb.model import ToolRequest
from kyb_local.demo import Person
from tests.sequences.acts.investigating import seated
from tests.sequences.cast import ALDER, MULLER, filing_late, owner
from tests.support.analysts import report, stated

NOTE = "The accounts were filed yesterday."


@pytest.mark.parametrize(
    ("source", "quote", "decision"),
    [("case:1", "Code suggests: review.", None), ("case:timeline", NOTE, "approve")],
)
def test_a_concerns_own_wording_is_no_ground_for_accepting_it(office, source, quote, decision):
    def script(conversation):
        if len(conversation.messages) == 1:
            return ToolRequest(id="1", tool="get_timeline", arguments="{}")
        return report(stated(source, quote, concern=1), suggestions=[(1, "accept")]).text

    office.outside.register(filing_late(ALDER))
    office.check(ALDER, "a")
    office.post("customers/a/notes", text=NOTE)
    with seated(script):
        office.post("customers/a/investigations")
        office.drain()
    assert office.get("customers/a/brief")["decision"] == decision


@pytest.mark.parametrize(
    ("table", "act"),
    [("Name | Share\n{} | 100%", "ask"), ("Name | Date of birth | Share\n{} | 14.01.1985 | 100%", "clear")],
)
def test_a_verification_vouches_only_for_a_birth_date_that_its_document_gives(office, table, act):
    listed = Person("Xaver Ottokar Drozvetkin", "1970")
    office.publish(listed)
    run = office.check(MULLER, "a", people=[owner(listed) | {"birth_date": "1985-01-14"}])
    document = office.attach(run, "Shareholders of Müller GmbH\n" + table.format(listed.name))
    office.drain()
    office.finish(office.on_customer(run, "verification", document_id=document["document_id"])["run_id"])
    acts = {it["act"] for it in office.get("customers/a/brief")["suggestions"]}
    assert (act in acts, "clear" in acts) == (True, act == "clear")
