"""A dismissed finding stays away until there is something new in it."""

from datetime import timedelta

import pytest

from kyb.domain.customer.dismissal import Dismissal, SeenFinding
from kyb.domain.errors import BadInput, Conflict
from kyb.domain.value import now
from kyb_local.demo import Article, World
from tests.support.acme import ACME, REQUEST
from tests.support.results import codes
from tests.support.world import inhabit

FINED = "Acme Widgets was fined £5,000 for pollution."
RETOLD = "Magistrates handed Acme Widgets a £5k penalty over a chemical spill."
NO_SUM = "Acme Widgets has been fined for pollution."
ACCUSED = "Acme Widgets is accused of bribing a mayor."
NEXT_WEEK = now().date() + timedelta(days=7)


def page(text, outlet="first", published_on=None):
    return {"text": text, "url": f"https://{outlet}.example/", "published_on": published_on}


@pytest.mark.parametrize(
    ("seen", "later", "stays_away"),
    [
        (FINED, [page(FINED)], True),
        (FINED, [page(FINED, "mirror")], True),
        (FINED, [page(FINED), page(RETOLD, "second")], True),
        (FINED, [page(RETOLD, "second")], True),
        (FINED, [page(FINED), page(NO_SUM, "second")], False),
        (FINED, [page(FINED), page(RETOLD, "second", NEXT_WEEK)], False),
        (FINED, [page("Acme Widgets was fined £5,000 for bribery.", "second")], False),
        (FINED, [page(f"{FINED} Acme Widgets was fined £90,000 for a second chemical spill.")], False),
        (f"{FINED[:-1]} in 2019.", [page(f"{FINED[:-1]} in 2024.", "second")], False),
        (ACCUSED, [page(ACCUSED), page("Acme Widgets was convicted of bribing a mayor.", "second")], False),
        (f"{FINED} It rained in Peru.", [page(FINED)], False),
    ],
)
def test_a_dismissal_covers_a_retelling_and_nothing_new(researched, seen, later, stays_away):
    [finding] = researched(page(seen)).findings
    signed = {"run_id": "r", "by": "ada", "at": now(), "result_hash": ""}
    dismissal = Dismissal(**signed, finding_id=finding.id, reason="Minor.", seen=SeenFinding.of(finding))
    assert all(dismissal.covers(SeenFinding.of(it)) for it in researched(*later).findings) == stays_away


def check(stack, *texts):
    news = [Article(ACME.name, f"https://news.example/{len(text)}", "News", text) for text in texts]
    with inhabit(stack, World([ACME], news)):
        return stack.run(REQUEST | {"reference": "one", "fresh": True})


def test_a_dismissed_finding_is_a_note_until_it_is_reinstated(stack):
    first = check(stack, FINED)
    [finding] = first.research.findings
    with pytest.raises(BadInput, match="no such finding"):
        stack.client.dismiss(first.run_id, "f-1", "Minor.")
    with pytest.raises(Conflict, match="No dismissal stands"):
        stack.client.reinstate(first.run_id, finding.id, "Grave.")
    stack.client.dismiss(first.run_id, finding.id, "Minor.")

    later = check(stack, FINED, RETOLD)
    [again] = later.research.findings
    assert (later.assessment.outcome, again.dismissed, list(stack.client.cases())) == ("clear", True, [])
    assert "finding_dismissed" in [reason.code for reason in later.assessment.reasons]

    stack.client.reinstate(later.run_id, again.id, "Grave after all.")
    assert [case.reasons for case in stack.client.cases()] == [("adverse_finding",)]
    assert codes(check(stack, FINED)) == {"adverse_finding"}
