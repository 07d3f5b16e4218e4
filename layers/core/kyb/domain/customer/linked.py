"""Links between customers, and what a link to a rejected one or to a true match means."""

from dataclasses import dataclass

from kyb.domain.customer.state import CustomerStatus, CustomerSummary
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


@dataclass(frozen=True)
class Shared:
    """One tie, as each of two customers has it."""

    own: Tie
    theirs: Tie
    is_crowded: bool

    @property
    def is_strong(self) -> bool:
        weights = {self.own.weight, self.theirs.weight}
        # Someone who owns dozens of companies is not serving them.
        owns_both = self.own.kind == "person" and weights == {"owner"}
        return "other" not in weights and (owns_both or not self.is_crowded)

    def __str__(self) -> str:
        kind = "the name alone" if self.own.kind == "name" else self.own.kind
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
    return Reason(
        code=Code.linked_to_rejected if is_strong else Code.loosely_linked_to_rejected,
        # Whoever accepted a link to a rejected customer has not accepted one to a true match.
        about=f"{barred.customer_id} restricted" if is_restricted else barred.customer_id,
        message=f"Customer {barred.reference or barred.customer_id} {standing}, "
        f"and has this in common: {through(shared)}.",
    )
