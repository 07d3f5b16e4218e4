"""A list entry, in one shape whoever published it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from kyb.domain.run.screening import Topic
from kyb.domain.value import Value

EntryKind = Literal["person", "company", "craft", "unknown"]
"""`company` is any organisation, and `craft` a ship or an aircraft. `unknown` is a person or a company."""


def _tidy(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tidied for text in texts if (tidied := " ".join(text.split()))))


def _some(texts: tuple[str, ...]) -> tuple[str, ...]:
    if not texts:
        raise ValueError("has only blanks")
    return texts


Texts = Annotated[tuple[str, ...], AfterValidator(_tidy)]
"""With no blanks, repeats or stray spaces."""


class Number(Value):
    """A number under which an organisation is registered."""

    number: str
    country: str | None = None


class Entry(Value):
    id: str = Field(min_length=1)
    kind: EntryKind
    names: Annotated[Texts, AfterValidator(_some)]
    """A person is `SURNAME, Given Names` where the list tells the two apart."""
    weak_aliases: Texts = ()
    programmes: Texts = ()
    topic: Topic = "sanction"
    asset_freeze: bool = True
    birth_dates: Texts = ()
    """In the list's own words, such as `circa 1960` or `dd/mm/1945`."""
    countries: Texts = ()
    """A person's nationalities, or where an organisation has addresses."""
    numbers: tuple[Number, ...] = ()
    remarks: str = ""
    url: str | None = Field(None, pattern="^https?://")


class Edition(NamedTuple):
    entries: list[Entry]
    published_at: datetime | None = None
    lacks_aliases: bool = False
