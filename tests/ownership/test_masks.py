"""Declared people behind the masks of a register that shows only initials and lengths."""

import pytest

from kyb.domain.run.company import Officers
from kyb.domain.run.party import Officer, OwnerAnswers
from kyb.domain.run.screening import Screening
from kyb.ownership.assess import assess
from kyb.ownership.walk import walk
from tests.ownership.test_walk import LISTS, SOURCE, Registers, answer, declared, person, request
from tests.support.examine import vouch

JAN, EWA = "J** M**** K*******", "E** N****"


def masked(mask, pct):
    return person(mask, pct, born=None, protected=True, masked=True)


def seat(mask, capacity="director"):
    return Officer(id=mask, name=mask, kind="person", role=capacity, capacity=capacity)


def trace(owners, people, seats=(), verified=False):
    asked = request(*people)
    board = Officers(officers=(), masked=seats, complete=False, provenance=SOURCE)
    direct, verification = OwnerAnswers(answers=[answer(*owners)]), vouch(asked) if verified else None
    walked = walk(asked, Registers({}).company("1", "GB"), direct, [], board, verification)
    ownership, checked, _ = assess(walked, Screening(lists=LISTS), 25)
    return walked, ownership, {reason.code for reason in checked.reasons}


def test_a_declaration_that_fits_is_corroborated_and_not_verified():
    people = [declared("Jan Kowalski", 60), declared("Ewa Nowak", 40)]
    walked, ownership, codes = trace([masked(JAN, 60), masked(EWA, 40)], people, [seat(JAN)])
    assert codes == {"ownership_corroborated"}
    assert [party.name for party in walked.parties[1:]] == ["Jan Kowalski", "Ewa Nowak"]
    assert {(it.basis, it.corroborated) for it in ownership.holdings if it.restated} == {("declared", True)}
    assert ([officer.id for officer in walked.officers], walked.board.complete) == (
        [walked.parties[1].id],
        True,
    )


@pytest.mark.parametrize("verified", [False, True])
@pytest.mark.parametrize("entry", [declared("Mickey Mouse", 100), declared("Jan Kowalski", 50)])
def test_a_declaration_that_does_not_fit_is_contradicted(entry, verified):
    assert "ownership_discrepancy" in trace([masked(JAN, 100)], [entry], verified=verified)[2]


def test_one_person_does_not_fill_two_masks():
    _, ownership, _ = trace([masked(JAN, 50), masked("J** K*******", 50)], [declared("Jan Kowalski", 50)])
    assert [gap.cause for gap in ownership.gaps] == ["undisclosed"]


def test_relatives_with_one_mask_are_told_apart_by_their_shares():
    people = [declared("Ewa Nowak", 30), declared("Ela Nowak", 70)]
    assert trace([masked(EWA, 70), masked(EWA, 30)], people)[2] == {"ownership_corroborated"}


def test_a_small_holder_may_stay_masked_once_the_rest_is_verified():
    owners, people = [masked(JAN, 85), masked(EWA, 15)], [declared("Jan Kowalski", 85)]
    assert "ownership_gap" in trace(owners, people)[2]
    assert trace(owners, people, verified=True)[2] == {"ownership_corroborated"}


@pytest.mark.parametrize(("capacity", "complete"), [("director", False), ("auxiliary", True)])
def test_everyone_who_runs_the_company_must_be_named(capacity, complete):
    walked, _, _ = trace([masked(JAN, 100)], [declared("Jan Kowalski")], [seat(JAN), seat(EWA, capacity)])
    assert walked.board.complete is complete
