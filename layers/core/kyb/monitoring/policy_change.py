"""Another policy over the book: a preview, which stores nothing, and what a pass does once it is in force."""

import time
from datetime import date

from kyb.customers.acts import signed
from kyb.domain.actor import KYB
from kyb.domain.book.watch import Watch
from kyb.domain.customer.acts.policy import PolicyApplied, grounds_of, standing_reasons
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.reassessment import Grounds, Reassessment, reassess, worst
from kyb.domain.customer.state import Customer
from kyb.domain.run.monitoring_policy import RatingLevel, ReviewRules
from kyb.domain.run.policy import Outcome, Policy, Risk
from kyb.domain.run.request import World
from kyb.domain.value import Value
from kyb.storage import customer_index, timeline
from kyb.storage.policies import current_policy

PAGE_S = 8
PAGE_CHANGES = 1000


class Position(Value):
    outcome: Outcome
    """Of the stored facts, whatever a person has decided on them."""
    risk: Risk
    rating: RatingLevel
    next_review_on: date
    case_open: bool


class CustomerChange(Value):
    customer_id: str
    reference: str | None
    name: str
    before: Position
    after: Position
    why: tuple[str, ...]


class Preview(Value):
    version: str
    customers: int
    not_tried: int
    """Those of them with no stored result, such as one whose import is under way."""
    changes: tuple[CustomerChange, ...]
    next_cursor: str | None = None


def preview_page(policy: Policy, world: World, after: str) -> Preview:
    reviews, deadline = current_policy().reviews, time.monotonic() + PAGE_S
    customers, not_tried, changes, cursor = 0, 0, [], None
    for watch in customer_index.watched(world, after):
        customers += 1
        if watch.grounds is None:
            not_tried += 1
        elif change := _change(watch, watch.grounds, reviews, policy):
            changes.append(change)
        if len(changes) == PAGE_CHANGES or time.monotonic() > deadline:
            cursor = watch.customer_id
            break
    return Preview(
        version=policy.version,
        customers=customers,
        not_tried=not_tried,
        changes=tuple(changes),
        next_cursor=cursor,
    )


def apply_policy(watch: Watch, policy: Policy) -> Customer | None:
    """Gives the customer, if the policy changes it. The row only tells whether it is worth reading."""
    if watch.grounds and reassess(watch.grounds, policy).why:
        return timeline.append(watch.customer_id, lambda customer: _entry(customer, policy))
    return None


def _change(watch: Watch, grounds: Grounds, reviews: ReviewRules, policy: Policy) -> CustomerChange | None:
    found = reassess(grounds, policy)
    before = _position(watch, Reassessment(grounds.rulings, grounds.rating, grounds.has_case), reviews)
    after = _position(watch, found, policy.reviews)
    if before == after and not (found.raised or found.lapsed):
        return None
    why = found.why
    if before.next_review_on != after.next_review_on:
        why += (f"A {after.rating} rating is reviewed after {getattr(policy.reviews, after.rating)} months.",)
    named = {"customer_id": watch.customer_id, "reference": grounds.reference, "name": grounds.name}
    return CustomerChange(**named, before=before, after=after, why=why)


def _position(watch: Watch, found: Reassessment, reviews: ReviewRules) -> Position:
    outcome, risk = worst(found.rulings)
    level = found.rating.level
    due_on = watch.rated(level).review_due_on(reviews)
    return Position(outcome=outcome, risk=risk, rating=level, next_review_on=due_on, case_open=found.has_case)


def _entry(customer: Customer, policy: Policy) -> PolicyApplied | None:
    results = customer_index.standing_results(customer)
    if not results:
        return None
    found = reassess(grounds_of(customer, results), policy)
    if not found.why:
        return None
    # A reason that only the new policy gives rests on no hit or finding.
    bare = {"run_id": results[0].run_id}
    stored = {reason.concern_id: dict(reason) for reason in standing_reasons(results)}
    closes_case = customer.open_case is not None and not found.has_case
    return PolicyApplied(
        **signed(KYB),
        version=policy.version,
        why=found.why,
        rulings=dict(found.rulings),
        rating=found.rating,
        raised=tuple(CaseReason(**stored.get(it.concern_id, bare) | dict(it)) for it in found.raised),
        lapsed=found.lapsed,
        closes_case=closes_case,
        owners=timeline.published_run(customer.customer_id, results[0].run_id).owners if closes_case else {},
    )
