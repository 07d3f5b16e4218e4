"""Screens one name against the stack's lists. Nothing is stored."""

from typing import Literal

from pydantic import ConfigDict, field_validator

from kyb.domain.actor import Actor
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import Party, party_id
from kyb.domain.run.request import BirthDate, Jurisdiction, Line, OptionalShort
from kyb.domain.run.screening import Screening
from kyb.domain.value import Value
from kyb.settings import load_settings
from kyb.storage.lists import BucketStore


class NameToScreen(Value):
    model_config = ConfigDict(extra="forbid")

    name: Line
    kind: Literal["person", "company"] | None = None
    birth_date: BirthDate = None
    number: OptionalShort = None
    country: Jurisdiction | None = None

    @field_validator("name")
    @classmethod
    def _has_a_word(cls, name: str) -> str:
        if not words(name):
            raise ValueError("has no letters or digits")
        return name


def screen_name(actor: Actor, sent: NameToScreen) -> Screening:
    # Imported here, to keep the matcher out of the API's cold start.
    from kyb.screening.pointers import lists_in_use
    from kyb.screening.screen import screen

    actor.require("viewer")
    party = Party(
        id=party_id(sent.model_dump()),
        name=sent.name,
        kind=sent.kind or "other",
        birth_date=sent.birth_date,
        number=sent.number,
        country=sent.country,
        nationality=sent.country,
    )
    return screen([party], BucketStore(), lists_in_use(BucketStore(), load_settings().lists))
