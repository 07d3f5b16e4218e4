"""A customer's timeline, which is only ever appended to.

The rules run once, when an entry is made, and what they changed is stored with it. Reading only puts those
changes together again, so no later rule can rewrite the past.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kyb.domain.customer import cases
from kyb.domain.customer.acts.erasure import Erased, Redacted
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.review import Effects
from kyb.domain.customer.state import Customer

Json = dict[str, Any]


@dataclass(frozen=True)
class Snapshot:
    """A customer as JSON, to which changes apply."""

    data: Json

    @classmethod
    def blank(cls, customer_id: str) -> "Snapshot":
        return cls({"customer_id": customer_id})

    @cached_property
    def customer(self) -> Customer:
        return Customer.model_validate(self.data)

    def base_for(self, entry: Entry) -> "Snapshot":
        """Nothing of the past can be read after a tombstone, however far the deleting has come."""
        return Snapshot.blank(self.data["customer_id"]) if isinstance(entry, Erased | Redacted) else self

    def draft(self, entry: Entry) -> Customer:
        """A copy for the entry to change."""
        return Customer.model_validate(self.base_for(entry).data | {"last_entry": entry.number})


@dataclass(frozen=True)
class Step:
    before: Snapshot
    entry: Entry
    changes: Json
    """A JSON merge patch (RFC 7386)."""
    is_quiet: bool = False
    """It lies in the past, so no event tells of it."""

    @cached_property
    def after(self) -> Snapshot:
        base = self.before.base_for(self.entry)
        return Snapshot(_patched(base.data, self.changes) | {"last_entry": self.entry.number})


def work_out(before: Snapshot, entry: Entry) -> Step:
    customer = before.draft(entry)
    cases.settle(customer, entry, entry.apply(customer))
    return step_to(before, entry, customer)


def step_to(before: Snapshot, entry: Entry, after: Customer) -> Step:
    was_open = before.data.get("open_case_id")
    ended = {it.id for it in before.customer.unresolved} - {it.id for it in after.unresolved}
    effects = Effects(
        status=after.status,
        case_id=after.open_case_id,
        opened_case=after.open_case_id not in (None, was_open),
        closed_case_id=was_open if was_open != after.open_case_id else None,
        changed_status=after.status != before.customer.status,
        escalated=after.is_escalated and not before.customer.is_escalated,
        ended_concerns=len(ended),
        accepted_concerns=sum(it.id in ended and it.state == "accepted" for it in after.concerns.values()),
        open_concerns=len(after.unresolved) if after.open_case else None,
        voided=tuple(
            proposal.number
            for proposal in before.customer.proposals
            if proposal not in after.proposals and proposal.number != getattr(entry, "proposal", None)
        ),
    )
    changes = _difference(before.base_for(entry).data, after.model_dump(mode="json", exclude_none=True))
    return Step(before, entry.model_copy(update={"effects": effects}), changes)


def _difference(before: Json, after: Json) -> Json:
    changes: Json = dict.fromkeys(before.keys() - after.keys())
    for name, value in after.items():
        earlier = before.get(name)
        if value != earlier:
            are_objects = isinstance(value, dict) and isinstance(earlier, dict)
            changes[name] = _difference(before[name], value) if are_objects else value
    return changes


def _patched(data: Json, changes: Json) -> Json:
    patched = dict(data)
    for name, value in changes.items():
        if value is None:
            patched.pop(name, None)
        elif isinstance(value, dict) and isinstance(data.get(name), dict):
            patched[name] = _patched(data[name], value)
        else:
            patched[name] = value
    return patched
