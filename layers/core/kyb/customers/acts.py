"""What every act of a person goes through: it is recorded once, and never over an entry that they missed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from kyb.customers.sequels import follow
from kyb.customers.world import require_own_world
from kyb.domain.actor import KYB, Actor
from kyb.domain.brief.advice import advice_on
from kyb.domain.customer.acts.team import Proposed
from kyb.domain.customer.entry import Act, Entry
from kyb.domain.customer.review import Advice, matter_of
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Snapshot, Step, work_out
from kyb.domain.errors import AwaitsSecondPerson, Conflict, Forbidden
from kyb.domain.run.policy import FourEyesAct
from kyb.domain.value import digest, now
from kyb.settings import has_sign_in
from kyb.storage import timeline
from kyb.storage.investigations import standing_brief
from kyb.storage.policies import current_policy

AnAct = TypeVar("AnAct", bound=Act)
# A repeat comes soon after the first, so it is looked for no further than this.
_REPEAT_WITHIN = 50


@dataclass(frozen=True)
class Done(Generic[AnAct]):
    customer: Customer
    entry: AnAct
    """An earlier one, if this was a repeat."""
    run_id: str | None = None
    """Of the run that it started."""


def signed(actor: Actor) -> dict[str, Any]:
    return {"by": actor.id, "by_name": actor.name, "at": now()}


def record(
    actor: Actor,
    customer_id: str,
    act: AnAct,
    last_entry: int | None = None,
    *,
    admit: Callable[[Customer], object] = lambda _: None,
    complete: Callable[[AnAct, Customer], AnAct] = lambda act, _: act,
    defers_sequel: bool = False,
) -> Done[AnAct]:
    """The act takes effect or is refused. Where it takes two people, the first gets `AwaitsSecondPerson`.

    Both hooks are for what the timeline alone cannot tell, and see the very state that the entry follows.
    `admit` raises to refuse the act. `complete` adds to one that is about to take effect.
    """
    actor.require(act.role)
    key = _key_of(act)
    repeated: Entry | None = None

    def next_entry(customer: Customer) -> Entry | None:
        nonlocal repeated
        if repeated := _repeat_of(customer, key, last_entry):
            return None
        made = _entry_for(actor, customer, act, admit)
        if not isinstance(made, Proposed):
            made = complete(made, customer)
        return made.model_copy(update={"key": key, "at": now(), "advice": _advice(customer, act)})

    customer = timeline.append(customer_id, next_entry)
    entry = repeated or timeline.entry(customer_id, customer.last_entry)
    if isinstance(entry, Proposed):
        raise AwaitsSecondPerson(
            f"Nothing has changed yet: the policy wants a second person for this ({entry.ground}). "
            f"It waits for an approver as proposal {entry.number} of customer {customer_id}."
        )
    run_id = follow(customer, entry) if entry.has_sequel and not defers_sequel else None
    return Done(customer, cast(AnAct, entry), run_id)


def _advice(customer: Customer, act: Act) -> Advice | None:
    if act.briefed_as is None or customer.open_case is None:
        return None
    return advice_on(standing_brief(customer), *act.briefed_as, act.ending.reason or "")


def record_all(actor: Actor, customer_id: str, acts: Sequence[AnAct], last_entry: int | None) -> list[AnAct]:
    """If one of them would be refused, none is recorded. Sent again, it finishes what was interrupted."""
    actor.require("analyst")
    snapshot, by_key = timeline.snapshot(customer_id), {_key_of(act): act for act in acts}
    seen = snapshot.customer.last_entry if last_entry is None else last_entry
    while last_entry is None and seen and timeline.entry(customer_id, seen).key in by_key:
        seen -= 1
    recorded = [it.key for it in islice(timeline.entries(customer_id, seen, page=len(acts)), len(acts))]
    if set(recorded) <= set(by_key):
        pending = [act for key, act in by_key.items() if key not in recorded]
        rehearse(actor, snapshot, pending)
        acts = [*(by_key[str(key)] for key in recorded), *pending]

    done: list[AnAct] = []
    for place, act in enumerate(acts):
        try:
            done.append(record(actor, customer_id, act, seen + place).entry)
        except AwaitsSecondPerson:
            continue
        except Conflict as error:
            if place == 0:
                raise
            raise Conflict(f"Only the first {place} of {len(acts)} were recorded. {error}") from None
    if waiting := len(acts) - len(done):
        raise AwaitsSecondPerson(
            f"The policy wants a second person for {waiting} of these {len(acts)}, which wait "
            f"for an approver as proposals of customer {customer_id}. {len(done)} took effect."
        )
    return done


def rehearse(
    actor: Actor,
    snapshot: Snapshot,
    acts: Iterable[Act],
    admit: Callable[[Customer], object] = lambda _: None,
) -> list[Step]:
    """What `record` would append for each in turn, or the refusal that it would raise. Nothing is stored."""
    steps = []
    for act in acts:
        actor.require(act.role)
        made = _entry_for(actor, snapshot.customer, act, admit)
        steps.append(work_out(snapshot, made.model_copy(update={"number": snapshot.customer.last_entry + 1})))
        snapshot = steps[-1].after
    return steps


def _entry_for(
    actor: Actor, customer: Customer, act: AnAct, admit: Callable[[Customer], object]
) -> AnAct | Proposed:
    if customer.status == "erased":
        raise Conflict("This customer has been erased.")
    if act.starts_run and customer.last_entry:
        require_own_world(customer.world)
    admit(customer)
    made = _with_second_person(actor, customer, act.vet(customer, actor))
    if not isinstance(made, Proposed):
        actor.require(act.final_role)
    return made


def _key_of(act: Act) -> str:
    return act.key or digest(act.model_dump(mode="json", exclude={"at", "by_name"}))[:16]


def _repeat_of(customer: Customer, key: str, last_entry: int | None) -> Entry | None:
    """The entry that this very act has made already. Raises `Conflict` if its author is behind."""
    if last_entry == customer.last_entry:
        return None
    after = customer.last_entry - 1 if last_entry is None else last_entry
    since = timeline.entries(customer.customer_id, after, page=_REPEAT_WITHIN)
    if earlier := next((it for it in islice(since, _REPEAT_WITHIN) if it.key == key), None):
        return earlier
    if last_entry is None:
        return None
    newest = timeline.entry(customer.customer_id, customer.last_entry)
    raise Conflict(
        f"last_entry: this customer has changed since you looked. Its newest entry is {newest.number}, "
        f"by {newest.by_name or newest.by}: {newest.sentence()} Read it, and try again."
    )


def acts_for_two(actor: Actor) -> tuple[FourEyesAct, ...]:
    return current_policy().four_eyes.demanded(actor.signed_in or has_sign_in())


def _with_second_person(actor: Actor, customer: Customer, act: AnAct) -> AnAct | Proposed:
    """The first person proposes, and an approver confirms by doing the same."""
    # A schedule acts on the policy, which people have agreed to already.
    if actor is KYB:
        return act
    demanded = acts_for_two(actor)
    alone = act.model_copy(update={"is_unseconded": "approve_high_risk" in demanded})
    if act.proposed_as is None:
        return alone
    about = act.model_dump(include={"run_id", "hit_id", "finding_id", "reason"})
    matter = matter_of(act.proposed_as, about.get("hit_id") or about.get("finding_id"))
    grounds = (*act.grounds(customer), customer.needs_two.get(matter))
    ground = next((ground for ground in grounds if ground in demanded), None)
    if ground is None:
        return alone
    same = (it for it in customer.proposals if (it.matter, it.run_id) == (matter, about.get("run_id")))
    waiting = next(same, None)
    if waiting is None:
        return Proposed(**signed(actor), act=act.proposed_as, ground=ground, **about)
    if waiting.by == actor.id:
        raise Forbidden(f"You made proposal {waiting.number}, so someone else must confirm it.")
    actor.require("approver")
    seconded = {"proposal": waiting.number, "proposed_by": waiting.by, "proposed_by_name": waiting.by_name}
    return act.model_copy(update=seconded)
