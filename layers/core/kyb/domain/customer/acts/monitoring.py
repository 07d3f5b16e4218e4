"""What kyb itself records, or puts before a person, outside a run."""

from typing import Literal

from kyb.domain.customer.concerns import CaseReason, Ending
from kyb.domain.customer.entry import Act, Entry, Move
from kyb.domain.customer.state import Customer


class Released(Entry):
    """Opens the case that monitoring held, or dismisses it as a source's fault."""

    kind: Literal["release"] = "release"
    reason: str
    dismissed: bool = False

    def sentence(self) -> str:
        return f"{'Dismissed' if self.dismissed else 'Opened'} the case that monitoring held."

    def apply(self, customer: Customer) -> Move | None:
        if self.dismissed:
            marks = customer.require_runs()
            marks.read_again, marks.researched = True, None
            # What a periodic review found is never dismissed, since nothing would find it again.
            for concern in customer.unresolved:
                if concern.cause != "periodic_review":
                    concern.meet("voided", self.ending)
        if not customer.unresolved:
            return None
        return Move("raised", customer.latest_run_id, customer.unresolved[0].cause)


class Flagged(Entry):
    """Something that became known elsewhere, such as the rejection of the same company."""

    kind: Literal["flag"] = "flag"
    concern: CaseReason

    def sentence(self) -> str:
        return self.concern.message

    def apply(self, customer: Customer) -> Move | None:
        return raise_between_runs(customer, self.concern, self.ending)


def raise_between_runs(customer: Customer, concern: CaseReason, ending: Ending) -> Move | None:
    customer.raise_concern(concern, "request", ending, customer.concerns.get(concern.concern_id))
    customer.proposals = ()
    return Move("raised", customer.latest_run_id) if customer.unresolved else None


class NamesRead(Act):
    """A model reads a document only after it has been attached."""

    kind: Literal["names_read"] = "names_read"
    document_id: str
    names: tuple[str, ...]

    def sentence(self) -> str:
        return f"The names that a model read in {self.document_id} are watched."

    def apply(self, customer: Customer) -> None:
        customer.watch_in_documents(self.names, {})
