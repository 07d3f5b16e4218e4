"""What was read from a document: its holders, and the names in it."""

from typing import Literal

from kyb.domain.customer.attachment import Legibility, Screened
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import Party, party_id
from kyb.domain.value import Value

MAX_QUOTE = 300
MAX_WATCHED_EACH, MAX_WATCHED = 300, 1000
"""Names from one document or from the customer's own words, and from all of its documents."""

Standing = Literal["holder", "name", "guess", "prose"]
"""A `name` is set off as one. A `guess` is a stretch of words that could hide one.
`prose` is a whole line, in which a listed name may stand without its capitals."""


class Holder(Value):
    name: str
    kind: Literal["person", "company"]
    pct: float | None
    """Null unless the document's figures agree with a total."""
    quote: str
    page: int
    read_by: Literal["code", "model"] = "code"
    is_joint: bool = False
    """Some of the share is held with others, each of whom is given the whole of it."""


class DescribedHolder(Holder):
    places: tuple[str, ...] = ()
    """The codes of the countries or regions in which the document puts it, the surest first."""
    number: str | None = None
    birth_date: str | None = None


class Seen(Value):
    """What a model says that it saw in a picture. Nothing has checked it."""

    name: str
    holding: str
    """In the model's words. Empty for someone who holds nothing."""
    page: int


class Named(Value):
    """Words of a document that are, or may be, a party's name."""

    name: str
    standing: Standing
    quote: str
    page: int

    @property
    def party(self) -> Party:
        return watched_party(self.name)


class Typed(Named):
    """A name in the customer's own words."""

    field: str
    """`message`, `description`, `source_of_funds` or `address`."""


class Reading(Value):
    holders: tuple[Holder, ...] = ()
    seen: tuple[Seen, ...] = ()
    model_note: str | None = None
    """What came of asking a model. None if none was asked."""


class Received(Value):
    """What the function that reads a file tells the API."""

    media_type: str
    legibility: Legibility
    screening: Screened
    names: tuple[str, ...]
    """To be watched."""
    unwatched_names: int = 0
    lists: dict[str, str] = {}
    needs_check: bool
    wants_model: bool


def watched_party(name: str) -> Party:
    """Its id follows from the name alone, so that monitoring knows a hit that a run has raised."""
    return Party(id=party_id("document", words(name)), name=name, kind="other")
