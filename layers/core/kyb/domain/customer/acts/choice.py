"""Choosing among namesakes."""

from typing import Literal

from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.state import Customer
from kyb.domain.run.result import Registration


class Chosen(Act):
    kind: Literal["choice"] = "choice"
    run_id: str
    candidate_id: str
    company: Registration | None
    next_run_id: str
    moved_to: str | None = None
    """Another customer, if the chosen company is not this one."""
    reason: str | None = None
    replaces: str | None = None
    """The customer that only the mistaken choice before this one made, and that is closed."""

    @property
    def has_sequel(self) -> bool:
        return True

    def sentence(self) -> str:
        chosen = f"Chose {self.company.title if self.company else self.candidate_id}"
        which = f", which is customer {self.moved_to}" if self.moved_to else ""
        return f"{chosen}{which}, in run {self.run_id}{' after all' if self.reason else ''}."

    def apply(self, customer: Customer) -> Move | None:
        """The successor finds again whatever this run found. A customer that was nothing more is closed."""
        if self.moved_to is None:
            return None
        for concern in customer.unresolved:
            goes_along = concern.kind.nature == "unknown" or not customer.is_established
            if goes_along and concern.last_run_id == self.run_id:
                concern.meet("voided", self.ending)
        if customer.is_established or customer.unresolved or customer.is_escalated or customer.rejection:
            return Move("lapsed")
        customer.closed_at = self.at
        return Move("closed")
