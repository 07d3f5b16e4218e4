"""What the holder of a link may do. They are a stranger, whose only authority is the token."""

from dataclasses import dataclass

from kyb.customers.ask import answer
from kyb.customers.attach import attach, start_upload
from kyb.customers.sequels import follow
from kyb.customers.world import require_own_world
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Answered, Attached
from kyb.domain.customer.asking import (
    MAX_LINK_DAYS,
    MAX_LINK_DOCUMENTS,
    CustomerAnswer,
    OpenLink,
    WhatIsAsked,
    token_hash,
)
from kyb.domain.customer.attachment import NewDocument, Upload, check_room
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict, NoSuchRecord, TooOften
from kyb.domain.value import now
from kyb.settings import RateLimit
from kyb.storage import links, shared, timeline

CALLS = RateLimit(calls=60, window_s=60)
UPLOADS = RateLimit(calls=2 * MAX_LINK_DOCUMENTS, window_s=MAX_LINK_DAYS * 24 * 3600)

# The same for every cause, since a link also ends when its customer is rejected.
_DEAD = (
    "This link does not work. It may have been used already, or have expired. Ask its sender for a new one."
)


@dataclass(frozen=True)
class LinkHolder:
    token_hash: str
    customer: Customer

    @classmethod
    def of(cls, token: str) -> "LinkHolder":
        hashed = token_hash(token)
        customer_id = links.customer_id_of(hashed)
        if customer_id is None:
            raise NoSuchRecord(_DEAD)
        if not shared.take_call(f"link-{hashed}", CALLS):
            raise TooOften("This link was used too often. Wait a minute, and try again.")
        return cls(hashed, timeline.load(customer_id))

    def question(self) -> WhatIsAsked:
        link = self._working_link(self.customer)
        require_own_world(self.customer.world)
        return WhatIsAsked(
            company=self.customer.name,
            country=self.customer.country,
            entity_kind=self.customer.entity_kind,
            wanted=link.wanted,
            message=link.message,
            expires_at=link.expires_at,
            received=self._received(),
            is_demo=self.customer.is_demo,
        )

    def start_upload(self) -> Upload:
        self._check_room()
        if not shared.take_call(f"link-{self.token_hash}", UPLOADS):
            raise Conflict("This link takes no more files. Ask its sender for a new one.")
        return start_upload(self._actor, self.customer)

    def attach(self, sent: NewDocument) -> None:
        self._check_room()
        attach(self._actor, self.customer, sent)

    def answer(self, sent: CustomerAnswer) -> None:
        """The link then stops working. The same answer again only finishes what the first left undone."""
        for entry in timeline.acts(self.customer.customer_id):
            if isinstance(entry, Answered) and (entry.by, entry.sent_digest) == (
                self._actor.id,
                sent.digest(),
            ):
                follow(self.customer, entry)
                return
        self._working_link(self.customer)
        if sent.is_empty and not self._received():
            raise BadInput("The answer is empty. Name a person, add a document or write a message.")
        answer(self._actor, self.customer, sent, admit=self._working_link)

    @property
    def _actor(self) -> Actor:
        """Its role never leaves this class, which uses it to attach and to answer."""
        return Actor(id=f"link:{self.token_hash[:12]}", name="The customer", roles=("analyst",))

    def _working_link(self, customer: Customer) -> OpenLink:
        link = customer.link
        if link is None or link.token_hash != self.token_hash or link.expires_at <= now():
            raise NoSuchRecord(_DEAD)
        return link

    def _received(self) -> tuple[str, ...]:
        attached = (
            entry for entry in timeline.acts(self.customer.customer_id) if isinstance(entry, Attached)
        )
        return tuple(entry.name for entry in attached if entry.by == self._actor.id)

    def _check_room(self) -> None:
        self._working_link(self.customer)
        check_room(len(self._received()), MAX_LINK_DOCUMENTS)
