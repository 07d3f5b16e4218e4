"""What a model needs before its suggestion takes the place of code's."""

import pytest

from kyb.model import ToolRequest
from tests.sequences.acts.investigating import seated
from tests.sequences.cast import ALDER, filing_late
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
