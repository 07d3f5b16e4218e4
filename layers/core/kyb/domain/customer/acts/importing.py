"""Moving a customer in from an earlier system."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer import watching
from kyb.domain.customer.acts.decisions import approval_grounds
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.identity import is_same_company, subject_of
from kyb.domain.customer.imported import ESCALATED, Import, Standing
from kyb.domain.customer.review import Decision
from kyb.domain.customer.state import Customer, RunMark, RunMarks
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.errors import Conflict
from kyb.domain.run.party import Party
from kyb.domain.run.policy import FourEyesAct, Policy
from kyb.domain.run.rating import is_above
from kyb.domain.run.request import Request


class Imported(Act):
    """It may be a timeline's first entry. The run that it starts does the screening and the reading."""

    kind: Literal["import"] = "import"
    request: Request
    standing: Standing
    file: str
    run_id: str = ""

    role = "approver"
    starts_run = "import"

    @property
    def watched(self) -> list[Party]:
        former = (entry.as_party() for entry in self.standing.also_watched)
        # A bare name does not say what it names, and a wrong guess could hide a hit.
        of_any_kind = (it if it.birth_date else it.model_copy(update={"kind": "other"}) for it in former)
        return [*self.request.parties, *of_any_kind]

    def sentence(self) -> str:
        was = self.standing
        details = {
            "approved on": was.approved_on,
            "approved by": was.approved_by,
            "rated": was.rating,
            "last reviewed on": was.last_review,
            "next review on": was.next_review,
            "ended on": was.ended_on,
            "cleared hits:": ", ".join(f"{it.list}:{it.entry_id}" for it in was.cleared_hits),
            "true matches:": ", ".join(f"{it.list}:{it.entry_id}" for it in was.true_matches),
            "open concerns:": len(was.open_concerns),
            "also watched:": ", ".join(party.name for party in was.also_watched),
            "legal hold:": was.legal_hold,
        }
        stated = "".join(f"; {label} {value}" for label, value in details.items() if value)
        return f"Imported from {self.file} as {was.status}{stated}."

    def news_for(self, customer: Customer, policy: Policy) -> Iterator[str]:
        """What it says that a customer in kyb's book does not. A softer rating or date is no news."""
        was, due_on = self.standing, customer.under(policy).next_review_on
        if not is_same_company(customer.subject, subject_of(self.request, None)):
            yield f"is about another company than {customer.subject.title}"
        if was.status != customer.status and not (was.status == "rejected" and customer.rejection):
            yield f"says {was.status} where kyb has {customer.status}"
        if was.rating and is_above(was.rating, customer.rating.level):
            yield f"rates it {was.rating} where kyb has {customer.rating.level}"
        reviewed_on = was.reviewed_on(self.at.date())
        by_policy = reviewed_on and policy.reviews.due_on(customer.rating.level, reviewed_on)
        if due_on and (earliest := _earliest(was.next_review, by_policy)) and earliest < due_on:
            yield f"has the next review on {earliest} where kyb has {due_on}"
        names = [*customer.other_names, *customer.trading_names, *(party.name for party in customer.people)]
        names += (name for it in customer.watched.values() for name in (it.party.name, *it.party.other_names))
        known = {name.casefold() for name in names}
        for name in (*(party.name for party in self.watched), *self.request.trading_names):
            if name.casefold() not in known:
                yield f"names {name}, whom kyb does not watch"
        if self._clears_a_hit_of(customer):
            yield "clears a hit that is open in kyb"
        if was.open_concerns and not (customer.unresolved or customer.open_case):
            yield "has open concerns where kyb has none"
        if was.legal_hold and not customer.on_hold:
            yield "has a legal hold where kyb has none"

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        """The acts that it would stand in for, given what kyb itself has on this company."""
        # An imported rejection rests on no result.
        is_rejected_in_kyb = customer.rejection is not None and bool(customer.rejection.result_hash)
        was_closed_undecided = (
            customer.status == "closed" and customer.case and customer.case.closed_as == "closed"
        )
        awaits_approval = customer.status == "applicant" or is_rejected_in_kyb or was_closed_undecided
        if self.standing.status == "active" and awaits_approval:
            yield from approval_grounds(customer)
            if ground := customer.needs_two.get("approve"):
                yield ground
        if self._clears_a_hit_of(customer):
            yield "clear_hit"

    def _clears_a_hit_of(self, customer: Customer) -> bool:
        open_hits = [hit for it in customer.unresolved for hit in it.hits if not customer.is_cleared(hit)]
        return any(judged.among(open_hits) for judged in self.standing.cleared_hits)

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.runs is None:
            return self
        if not is_same_company(customer.subject, subject_of(self.request, None)):
            raise Conflict(f"reference: belongs to another company, {customer.subject.title}.")
        if customer.imported or customer.true_matches:
            raise Conflict("This customer has been imported already, or is restricted.")
        first_seen_on, approved_on = customer.runs.first.started_at.date(), self.standing.approved_on
        is_approval = self.standing.status == "active" and customer.status != "active"
        # Otherwise a file would be a way round the second person.
        if is_approval and not (approved_on and approved_on < first_seen_on):
            raise Conflict(
                f"kyb has had this applicant since {first_seen_on}, so only an earlier approval can be "
                "imported. Give its day under Approved on, or decide the case."
            )
        return self

    def apply(self, customer: Customer) -> Move | None:
        was = self.standing
        self._declare(customer)
        customer.imported = Import(
            **self._signature,
            **was.model_dump(include={"approved_on", "approved_by", "rating", "cleared_hits"}),
            file=self.file,
            key=str(self.key),
            open_concerns=tuple(text for text in was.open_concerns if text != ESCALATED),
            approval_stands=was.status in ("active", "restricted"),
        )
        if was.rating and not is_above(customer.rating.level, was.rating):
            chosen = {"level": was.rating, "set_by": self.by_name or self.by, "reason": self._reason}
            customer.rating = customer.rating.model_copy(update=chosen)
        customer.reviewed_on = _earliest(
            customer.reviewed_on, was.reviewed_on(self.at.date()), self.at.date()
        )
        customer.review_by = was.next_review
        if was.legal_hold:
            customer.on_hold = True
            customer.legal_hold = self.ending.model_copy(update={"reason": was.legal_hold})
        ending = self._set_status(customer)
        if ending is None and ESCALATED in was.open_concerns:
            return Move("escalated", self.run_id, "import")
        return ending

    def _declare(self, customer: Customer) -> None:
        """The customer is whole, and is watched, before its run has started."""
        request = self.request
        for field, given in customer.changed_by(request, subject_of(request, None)).items():
            setattr(customer, field, given)
            customer.declared_at[field] = self.at
        customer.watched = watching.with_declared(customer.watched, self.watched, self.at.date())
        if customer.runs is None:
            customer.name, customer.country, customer.number = request.name, request.country, request.number
            customer.reference, customer.is_demo = request.reference, request.is_demo
            customer.created_at, customer.latest_run_id = self.at, self.run_id
            mark = RunMark(run_id=self.run_id, entry=self.number, started_at=self.at, status="queued")
            customer.runs = RunMarks(
                first=mark, latest=mark, last_entry=self.number, last_ended_at=self.at, to_repeat=self.run_id
            )

    def _set_status(self, customer: Customer) -> Move | None:
        was = self.standing
        ended_at = datetime.combine(was.ended_on, time.min, UTC) if was.ended_on else self.at
        unseen = self._signature | {"result_hash": "", "reason": self._reason}
        match was.status:
            case "active":
                customer.status = "active"
            case "restricted":
                customer.restrict(
                    TrueMatch(
                        **unseen,
                        customer_id=customer.customer_id,
                        # Until a run shows the hit.
                        hit_id=f"{judged.list}:{judged.entry_id}",
                        party_name=judged.party_name or "",
                        list=judged.list,
                        entry_id=judged.entry_id,
                    )
                    for judged in was.true_matches
                )
            case "rejected":
                customer.rejection = Decision(**unseen | {"at": ended_at}, decision="reject")
                customer.ended_on = ended_at.date()
                return Move("rejected")
            case "closed":
                customer.closed_at, customer.ended_on = ended_at, ended_at.date()
                return Move("closed")
        return None

    @property
    def _signature(self) -> dict[str, Any]:
        return self.model_dump(include={"at", "by", "by_name", "run_id"})

    @property
    def _reason(self) -> str:
        return f"Imported from {self.file}."


def _earliest(*days: date | None) -> date | None:
    return min(filter(None, days), default=None)
