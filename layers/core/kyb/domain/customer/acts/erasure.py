"""When a customer may be erased, and what is left of it. docs/retention.md gives the law behind this."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from kyb.domain.customer.entry import Act, Entry
from kyb.domain.customer.review import ProposedAct, SecondPerson
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.run.policy import FourEyesAct, Retention


class Erased(Act, SecondPerson):
    """The tombstone. It holds hashes, by which an earlier export can be recognised, and no names."""

    kind: Literal["erasure"] = "erasure"
    reason: str
    is_demo: bool = False
    results: dict[str, str] = {}
    """Each run's id, with the SHA-256 of its result."""
    exports: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()

    final_role = "approver"

    @property
    def proposed_as(self) -> ProposedAct:
        return "erase"

    def sentence(self) -> str:
        kept = (
            f"results ({len(self.results)}), exports ({len(self.exports)}), documents ({len(self.documents)})"
        )
        return f"Erased the customer{self.as_proposed}. Only hashes are kept: {kept}."

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        yield "erase"

    def apply(self, customer: Customer) -> None:
        """It is applied to a customer of whom nothing is known."""
        customer.status, customer.is_demo = "erased", self.is_demo


class Redacted(Entry):
    """What an erasure leaves of an earlier entry. It keeps the number taken, so no late writer can use it."""

    kind: Literal["redacted"] = "redacted"

    def sentence(self) -> str:
        return "This entry was erased."


def redacted(entry: Entry) -> Erased | Redacted:
    return entry if isinstance(entry, Erased) else Redacted(number=entry.number, at=entry.at, by="kyb")


def is_past_retention(customer: CustomerSummary, retention: Retention, today: date) -> bool:
    has_ended = customer.status in ("closed", "rejected")
    return has_ended and customer.ended_on is not None and retention.until(customer.ended_on) <= today


def obstacle(customer: Customer, retention: Retention, today: date) -> str | None:
    """Every ground on which the records must be kept, each with its date."""
    grounds = []
    if customer.is_current or customer.ended_on is None:
        grounds.append(
            f"The relationship has not ended. If it were closed today, its records would be kept until "
            f"{retention.until(today)}."
        )
    elif not is_past_retention(customer, retention, today):
        grounds.append(
            f"The relationship ended on {customer.ended_on}, and retention lasts until "
            f"{retention.until(customer.ended_on)}."
        )
    elif case := customer.open_case:
        grounds.append(f"Case {case.case_id} has been open since {case.opened_at.date()}; decide it first.")
    if hold := customer.legal_hold:
        grounds.append(f"It has been under a legal hold since {hold.at.date()}: {hold.reason}")
    return " ".join(grounds) or None
