"""Bad news is sought of those who stand in for owners, and small holders do not use the searches up."""

from dataclasses import replace

import pytest

from kyb_local.demo import Person
from tests.sequences.cast import ALDER, BIRCH, MULLER, charged
from tests.sequences.test_documents import codes

NOBODY = ["no-individual-or-entity-with-signficant-control"]
BO = Person("Bo Quessimer")
NAMES = ["Nell", "Ida", "Cyrus", "Dora", "Emil", "Fritz", "Greta", "Hanna"]


@pytest.mark.parametrize(("details", "is_found"), [({"owners": [], "statements": NOBODY}, True), ({}, False)])
def test_bad_news_of_a_director_counts_when_nobody_else_is_a_beneficial_owner(office, details, is_found):
    firm = replace(ALDER, officers=[BO], **details)
    office.outside.register(firm)
    office.outside.report(charged(replace(BIRCH, name=BO.name)))
    assert ("adverse_finding" in codes(office.check(firm))) == is_found


@pytest.mark.parametrize(("shares", "is_cut_short"), [([3] * 7 + [79], False), ([None] * 8, True)])
def test_only_beneficial_owners_can_exceed_the_limit_on_searches(office, shares, is_cut_short):
    people = [
        {"name": f"{name} Harrowgate", "roles": ["owner"], "pct": pct}
        for name, pct in zip(NAMES, shares, strict=True)
    ]
    run = office.check(MULLER, people=people)
    assert ("research_incomplete" in codes(run)) == is_cut_short
    assert any("Hanna" in query for query in run["research"]["checklist_searches"]) != is_cut_short
