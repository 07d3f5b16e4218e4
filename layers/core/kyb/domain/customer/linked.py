"""Links between customers, and what a link to a rejected one or to a true match means."""

from typing import NamedTuple

from kyb.domain.customer.summary import CustomerStatus, CustomerSummary
from kyb.domain.customer.ties import Tie
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.value import Value

CROWD = 24
"""What this many customers share, such as a formation agent, says little about any one of them."""


class CustomerLink(Value):
    customer_id: str
    reference: str | None
    name: str
    status: CustomerStatus
    through: str


class Shared(NamedTuple):
    """One tie, as each of two customers has it."""

    own: Tie
    theirs: Tie
    is_crowded: bool

    @property
    def is_by_name_alone(self) -> bool:
        return self.own.kind == "name" and not (self.own.country and self.theirs.country)

    @property
    def is_strong(self) -> bool:
        weights = {self.own.weight, self.theirs.weight}
        # Someone who owns dozens of companies is not serving them.
        owns_both = self.own.kind == "person" and weights == {"owner"}
        if self.is_by_name_alone:
            return False
        return "other" not in weights and (owns_both or not self.is_crowded)

    def __str__(self) -> str:
        by_name = "the name alone" if self.is_by_name_alone else "company"
        kind = by_name if self.own.kind == "name" else self.own.kind
        crowd = ", shared by dozens of customers" if self.is_crowded else ""
        return f"{self.own.label} ({kind}{crowd})"


def through(shared: list[Shared]) -> str:
    """Each party once, by its strongest tie."""
    by_label: dict[str, Shared] = {}
    for each in sorted(shared, key=lambda it: (not it.is_strong, it.own.kind == "name")):
        by_label.setdefault(each.own.label, each)
    return "; ".join(map(str, list(by_label.values())[:10]))


def link_to(other: CustomerSummary, shared: list[Shared]) -> CustomerLink:
    shown = other.model_dump(include={"customer_id", "reference", "name", "status"})
    return CustomerLink(**shown, through=through(shared))


def link_reason(barred: CustomerSummary, shared: list[Shared]) -> Reason:
    """`barred` was rejected, or is restricted."""
    is_strong = any(each.is_strong for each in shared)
    is_restricted = barred.status == "restricted"
    standing = "is a true match" if is_restricted else "was rejected"
    # Whoever accepted a lesser link has not accepted one of these.
    graver = {
        "restricted": is_restricted,
        "owner": any(each.is_strong and each.theirs.weight == "owner" for each in shared),
    }
    return Reason(
        code=Code.linked_to_rejected if is_strong else Code.loosely_linked_to_rejected,
        about=" ".join((barred.customer_id, *(mark for mark, applies in graver.items() if applies))),
        message=f"Customer {barred.reference or barred.customer_id} {standing}, "
        f"and has this in common: {through(shared)}.",
    )
