"""What an answer does to a declaration, and when a link or a verification ends."""

from datetime import UTC, date, datetime, timedelta

import pytest

from kyb.domain.customer.acts.asking import Answered, Asked, VerificationWithdrawn, Verified
from kyb.domain.customer.acts.relationship import Closed
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.declaration import after_answer
from kyb.domain.customer.history import history_reasons, standing_verification
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.verification import Verification, fingerprint
from kyb.domain.errors import BadInput
from kyb.domain.run.request import DeclaredParty, Request
from kyb.domain.run.result import Registration
from tests.support.timelines import customer_after

ANN = DeclaredParty(name="Ann Lee", roles=("owner", "director"), pct=100)
BOB = DeclaredParty(name="Bob Ray", roles=("owner",), pct=100)
CLERK = DeclaredParty(name="Cy Dow", roles=("applicant",))
PARENT = DeclaredParty(name="Top GmbH", kind="company", pct=100)


def but(party, **changes):
    return party.model_copy(update=changes)


@pytest.mark.parametrize(
    ("earlier", "answered", "expected"),
    [
        ([BOB, CLERK], [ANN], [ANN, CLERK]),
        ([ANN], [BOB], [BOB, but(ANN, roles=("director",), pct=None)]),
        ([BOB], [but(CLERK, roles=("director",))], [but(CLERK, roles=("director",)), BOB]),
        ([CLERK], [but(CLERK, roles=("owner",))], [but(CLERK, roles=("owner", "applicant"))]),
        ([PARENT, but(BOB, owns="Top GmbH")], [ANN], [ANN]),
        ([], [but(BOB, owns="ACME gmbh")], [BOB]),
    ],
)
def test_an_answer_replaces_only_the_roles_that_it_gives(earlier, answered, expected):
    assert list(after_answer(earlier, answered, ["Acme GmbH"])) == expected


def test_an_answer_cannot_own_a_company_that_it_does_not_name():
    with pytest.raises(BadInput, match=r"people\.0\.owns"):
        after_answer([PARENT], [but(BOB, owns="Top GmbH")], ["Acme GmbH"])


def on(day):
    return datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=day)


VERIFIED = Verified(
    by="ann",
    at=on(1),
    document_id="d-1",
    sha256="1",
    declaration=fingerprint(Request(name="Any", country="GB", people=[ANN])),
    people=[ANN],
    reason="Seen.",
)
STANDING = Verification.model_validate(dict(VERIFIED))
ASKED = Asked(by="ann", at=on(1), token_hash="1", expires_at=on(15), wanted=())


def run(day, *codes, people=(), number="1", **fields):
    run_id = f"r-{day}"
    assessed = {"message": "Why.", "outcome": "review", "risk": "medium", "next_action": "Look."}
    return RunEnded(
        **{"cause": "request", "verification": STANDING if day else None, **fields},
        by="ann",
        at=on(day),
        started_at=on(day),
        run_id=run_id,
        request=Request(name="Acme GmbH", country="DE", people=people),
        company=Registration(name="Acme GmbH", country="DE", number=number),
        status="completed",
        outcome="review" if codes else "clear",
        risk="low",
        reasons=[CaseReason(code=code, run_id=run_id, **assessed) for code in codes],
    )


def after(*entries):
    first = run(0, "ownership_declared_only", people=[ANN])
    return customer_after("c-1", (first, *entries))


@pytest.mark.parametrize(
    ("entries", "stands"),
    [
        ([run(2)], True),
        ([run(2, people=[but(ANN, roles=("director", "owner"))])], True),
        ([run(2, "source_unavailable", cause="recheck")], True),
        ([Answered(by="link", at=on(2), sent_digest="1", message="Hello.")], True),
        ([Answered(by="link", at=on(2), sent_digest="1", people=[BOB])], False),
        ([run(2, people=[BOB]), run(3, people=[ANN], verification=None)], False),
        ([run(2, "ownership_discrepancy"), run(3, verification=None)], False),
        ([run(2, cause="periodic_review", verification=None)], False),
        ([Closed(by="ann", at=on(2), reason="Left.")], False),
    ],
)
def test_when_a_verification_lapses(entries, stands):
    assert (after(VERIFIED, *entries).verification == STANDING) == stands


@pytest.mark.parametrize(
    ("cause", "due_on", "stands"),
    [
        ("recheck", date(2027, 1, 12), True),
        ("request", date(2027, 1, 11), False),
        ("periodic_review", date(2028, 1, 1), False),
        ("answer", date(2027, 1, 1), True),
    ],
)
def test_no_run_rests_on_a_verification_once_the_review_has_fallen_due(cause, due_on, stands):
    customer = but(after(VERIFIED), next_review_on=due_on)
    assert (standing_verification(customer, cause, on(10)) == STANDING) == stands


def test_a_run_is_not_clear_if_its_verification_was_withdrawn_meanwhile():
    withdrawn = after(VERIFIED, VerificationWithdrawn(by="ann", at=on(2), reason="Forged."))
    assert [reason.code for reason in history_reasons(withdrawn, run(2), ())] == ["ownership_declared_only"]
    assert not list(history_reasons(after(VERIFIED), run(2), ()))


def test_a_case_waits_until_something_new_is_found_and_its_link_ends_with_it():
    unchanged, found = (
        after(ASKED, run(2, "ownership_declared_only")),
        after(ASKED, run(2, "company_dissolved")),
    )
    assert (unchanged.open_case.state, found.open_case.state) == ("waiting", "open")
    assert found.link
    assert after(ASKED, run(2)).link is None
