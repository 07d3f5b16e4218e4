"""Links, documents, the customer's answers, and the verification of whom it declared."""

from datetime import timedelta
from typing import ClassVar, Literal, Self

from pydantic import Field

from kyb.domain.actor import Actor
from kyb.domain.customer import watching
from kyb.domain.customer.acts.monitoring import raise_between_runs
from kyb.domain.customer.asking import OpenLink
from kyb.domain.customer.attachment import Attachment, check_room
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.declaration import after_answer
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.state import Customer
from kyb.domain.customer.verification import Verification
from kyb.domain.errors import Conflict
from kyb.domain.run.kinds import Ending, EntityKind
from kyb.domain.run.request import Business, DeclaredParty
from kyb.domain.run.result import Cause
from kyb.domain.value import is_none

NOT_BORNE_OUT = "The document does not bear the declaration out."
_IMPORT_LASTS = timedelta(days=1)
_SCREENED_MESSAGES = 5


class Attached(Act, Attachment):
    kind: Literal["document"] = "document"
    names: tuple[str, ...] = Field((), exclude_if=lambda names: not names)
    """Those in it that are watched from now on."""
    lists: dict[str, str] = Field({}, exclude_if=lambda lists: not lists)
    """The version of each list against which it was screened."""
    needs_check: bool = Field(False, exclude_if=lambda needed: not needed)
    ends_verification: bool = Field(False, exclude_if=lambda ends: not ends)
    """It contradicts the verified owners."""
    fits_the_record: bool = Field(False, exclude_if=lambda fits: not fits)
    """It was compared with the owners who were known then, so their successors need not fit it."""
    discrepancy: CaseReason | None = Field(None, exclude_if=is_none)
    """It contradicts the owners on record."""

    @property
    def has_sequel(self) -> bool:
        return self.needs_check or self.ends_verification

    def sentence(self) -> str:
        unreadable = f" {self.note}" if self.is_unreadable else ""
        contradicts = " It contradicts the verified owners." if self.ends_verification else ""
        differs = " It does not fit the owners on record." if self.discrepancy else ""
        return f"Attached {self.document_id}.{unreadable}{contradicts}{differs}"

    def introduces(self) -> dict[str, str]:
        return {self.document_id: self.name}

    def vet(self, customer: Customer, actor: Actor) -> Self:
        check_room(len(customer.documents))
        is_unread = self.needs_a_reader and self.is_new_to(customer) and not self.came_with_import(customer)
        needs_check = self.needs_check or (is_unread and customer.is_current)
        return self.model_copy(update={"needs_check": needs_check})

    def is_new_to(self, customer: Customer) -> bool:
        return all(known.document_id != self.document_id for known in customer.documents)

    def apply(self, customer: Customer) -> Move | None:
        if self.ends_verification:
            customer.end_verification(f"A later document, {self.document_id}, contradicts the owners.")
        # An import's run is older than its documents, and waits for them.
        if self.needs_check and not customer.awaits_first_run:
            customer.check_due_since = self.at
        if self.is_new_to(customer):
            if self.came_with_import(customer) or (self.fits_the_record and not self.needs_a_reader):
                customer.mark_read(self.document_id)
            customer.documents = (*customer.documents, Attachment.model_validate(dict(self)))
            customer.watch_in_documents(self.names, self.lists)
        return raise_between_runs(customer, self.discrepancy, self.ending) if self.discrepancy else None

    def came_with_import(self, customer: Customer) -> bool:
        """The earlier system's approval rested on such papers."""
        imported = customer.imported
        if imported is None or not imported.approval_stands:
            return False
        return self.by == imported.by and self.at - imported.at < _IMPORT_LASTS


class Asked(Act, OpenLink):
    """A customer has one link at a time, so this ends any earlier one."""

    def sentence(self) -> str:
        return f"Made a link for the customer, which works until {self.expires_at:%Y-%m-%d}."

    @property
    def said(self) -> str | None:
        return self.message

    def vet(self, customer: Customer, actor: Actor) -> Self:
        require_relationship(customer)
        return self

    def apply(self, customer: Customer) -> None:
        customer.link = OpenLink.model_validate(dict(self))
        if case := customer.open_case:
            case.waiting_until = self.expires_at


class LinkRevoked(Act):
    kind: Literal["link_revoked"] = "link_revoked"
    reason: str

    def sentence(self) -> str:
        return "Revoked the link."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.link is None:
            raise Conflict("This customer has no link to revoke.")
        return self

    def apply(self, customer: Customer) -> None:
        customer.link = None


class Answered(Act):
    kind: Literal["answer"] = "answer"
    people: tuple[DeclaredParty, ...] = ()
    """All who are declared after it. Empty if it named nobody."""
    left_out: tuple[str, ...] = ()
    """Those who were declared before, and whom it replaced. They are still watched."""
    entity_kind: EntityKind | None = None
    ends: Ending | None = None
    drops_ends: bool = False
    business: Business | None = None
    """As it was sent."""
    message: str | None = None
    sent_digest: str

    starts_run: ClassVar[Cause] = "answer"

    def sentence(self) -> str:
        left_out = f" It leaves out {', '.join(self.left_out)}." if self.left_out else ""
        declared = f" It declares {_listed(self.people)}." if self.people else ""
        return f"Gave the customer's answer.{declared}{left_out}"

    @property
    def said(self) -> str | None:
        return self.message

    def vet(self, customer: Customer, actor: Actor) -> Self:
        """It is made with the people that were sent, and recorded with all who are then declared."""
        require_relationship(customer)
        if not self.people:
            return self
        people = after_answer(customer.people, self.people, (customer.name, *customer.other_names))
        named = {entry.name.casefold() for entry in self.people}
        replaced = (entry for entry in customer.people if entry not in people)
        left_out = dict.fromkeys(entry.name for entry in replaced if entry.name.casefold() not in named)
        return self.model_copy(update={"people": people, "left_out": tuple(left_out)})

    def apply(self, customer: Customer) -> None:
        customer.link = None
        if self.message:
            customer.messages = (*customer.messages, self.message)[-_SCREENED_MESSAGES:]
            # A remark beside what an open case asked for is no matter of its own.
            if not (customer.open_case and self._changes(customer)):
                customer.unread_message = self.number
        self._declare(customer)

    def _declare(self, customer: Customer) -> None:
        new = [entry.as_party() for entry in self.people if entry not in customer.people]
        customer.watched = watching.with_declared(customer.watched, new, self.at.date())
        for field, value in self._changes(customer).items():
            setattr(customer, field, value)
            customer.declared_at[field] = self.at
        if customer.verification and not customer.verification.covers(customer):
            customer.end_verification("The declared people changed.")

    def _changes(self, customer: Customer) -> dict[str, object]:
        changes: dict[str, object] = {"people": self.people} if self.people else {}
        is_other_kind = self.entity_kind not in (None, customer.entity_kind)
        if is_other_kind:
            changes["entity_kind"] = self.entity_kind
        if self.ends or self.drops_ends or is_other_kind:
            changes["ends"] = self.ends
        if self.business:
            given = {field: value for field, value in self.business if value not in (None, ())}
            changes["business"] = (customer.business or Business()).model_copy(update=given)
        return changes


class Adopted(Answered):
    """An analyst gives a document's holders as the answer. A link stays open."""

    kind: Literal["adoption"] = "adoption"  # type: ignore[assignment]
    document_id: str

    starts_run = "document"

    def sentence(self) -> str:
        left_out = f" That leaves out {', '.join(self.left_out)}." if self.left_out else ""
        return f"Declared the holders of {self.document_id} as the owners.{left_out}"

    def apply(self, customer: Customer) -> None:
        self._declare(customer)


class Verified(Act, Verification):
    kind: Literal["verification"] = "verification"
    reason: str
    sha256: str
    """The document's."""
    other_documents: tuple[str, ...] = Field((), exclude_if=lambda others: not others)
    """Those that prove the other layers of owners."""
    people: tuple[DeclaredParty, ...]
    objections: tuple[str, ...] = Field((), exclude_if=lambda objections: not objections)
    """Where the document does not bear the declaration out."""
    despite: str | None = Field(None, exclude_if=lambda despite: despite is None)
    needs_approval: bool = Field(False, exclude_if=lambda needed: not needed)
    """One person has overruled the objections, where an approval takes two."""

    starts_run = "answer"

    def sentence(self) -> str:
        overridden = (
            f" {' '.join(self.objections)} Verified despite that: {self.despite}" if self.objections else ""
        )
        papers = ", ".join((self.document_id, *self.other_documents))
        return f"Verified {_listed(self.people) or 'the declaration'} against {papers}.{overridden}"

    def vet(self, customer: Customer, actor: Actor) -> Self:
        require_relationship(customer)
        if not customer.can_be_verified:
            raise Conflict("Nobody is declared, so there is nobody to verify. Ask the customer first.")
        if not self.covers(customer):
            raise Conflict("The declared people have just changed. Read them, and try again.")
        if self.objections and not self.despite:
            raise Conflict(
                f"{NOT_BORNE_OUT} {' '.join(self.objections)} Correct the "
                "declaration, adopt the document's holders, or say why it stands all the same (`--despite`)."
            )
        return self

    def apply(self, customer: Customer) -> None:
        customer.verification, customer.lapse = Verification.model_validate(dict(self)), None
        customer.was_verified = True
        if self.needs_approval and customer.open_case:
            customer.needs_two.setdefault("approve", "approve")
        # Whoever verifies has the whole file before them, and the form says so.
        customer.mark_read(*(it.document_id for it in customer.documents))


class VerificationWithdrawn(Act):
    kind: Literal["verification_withdrawn"] = "verification_withdrawn"
    reason: str

    starts_run = "answer"

    def sentence(self) -> str:
        return "Withdrew the verification."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.verification is None:
            raise Conflict("No verification stands for this customer.")
        return self

    def apply(self, customer: Customer) -> None:
        customer.end_verification("It was withdrawn.")


def _listed(people: tuple[DeclaredParty, ...]) -> str:
    def described(party: DeclaredParty) -> str:
        stakes = [role.replace("_", " ") for role in party.roles]
        if party.pct:
            stakes.append(f"{float(party.pct):g}%")
        held_in = f" of {party.owns}" if party.owns else ""
        return f"{party.name} ({', '.join(stakes)}{held_in})" if stakes else party.name

    return "; ".join(map(described, people))


def require_relationship(customer: Customer) -> None:
    if not customer.is_current:
        raise Conflict(f"This customer is {customer.status}, so it can be neither asked nor verified.")
