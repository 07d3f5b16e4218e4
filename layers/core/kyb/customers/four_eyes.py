"""Some acts need two people: the first proposes, and an approver confirms by doing the same."""

from collections.abc import Iterable
from typing import cast

from kyb.customers.acts import Act, current_policy, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Proposal, ProposedAct
from kyb.domain.errors import Forbidden
from kyb.domain.run.policy import FourEyesAct
from kyb.settings import has_sign_in


def with_second_person(
    actor: Actor, customer: Customer, act: Act, kind: ProposedAct, grounds: Iterable[FourEyesAct]
) -> Act | Proposal:
    """What to record for an act that is all of `grounds`: the act itself, or a proposal of it."""
    rules = current_policy().four_eyes
    sign_in = actor.signed_in or has_sign_in()
    demanded = (*rules.always, *rules.with_sign_in) if sign_in else rules.always
    ground = next((ground for ground in grounds if ground in demanded), None)
    if ground is None:
        return act
    about = act.model_dump(include={"run_id", "hit_id", "finding_id", "reason"})
    proposal = Proposal(**signed(actor), act=kind, ground=ground, **about)
    waiting = next((earlier for earlier in customer.proposals if earlier.is_about_the_same(proposal)), None)
    if waiting is None:
        return proposal
    if waiting.by == actor.id:
        raise Forbidden(f"You made proposal {waiting.number}, so someone else must confirm it.")
    actor.require("approver")
    seconded = {"proposal": waiting.number, "proposed_by": waiting.by, "proposed_by_name": waiting.by_name}
    return cast(Act, act.model_copy(update=seconded))
