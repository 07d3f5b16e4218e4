"""Which countries carry a risk, as dated data that a user can replace."""

import tomllib
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, ConfigDict, Field, ValidationError

from kyb.domain.errors import BadSetting, describe
from kyb.domain.identity.country import country_of, parse_jurisdiction
from kyb.domain.value import Value

Level = Literal["monitored", "elevated", "high"]
"""From the mildest up."""


# Every step reads the lists again, with its run's setup.
@lru_cache(maxsize=1024)
def _place(text: str) -> str:
    if code := parse_jurisdiction(text):
        return code
    raise ValueError(f"{text!r} is not a known country; give a code such as IR or UA-43")


class CountryList(Value):
    model_config = ConfigDict(extra="forbid")

    title: str
    as_of: date
    level: Level
    places: tuple[Annotated[str, AfterValidator(_place)], ...]


class CountryLists(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    edition: Annotated[str | date, AfterValidator(str)]
    lists: dict[str, CountryList] = Field(min_length=1)

    def naming(self, place: str) -> dict[str, CountryList]:
        """A list that names a country covers its regions, but not the other way round."""
        codes = {place, country_of(place)}
        return {name: listed for name, listed in self.lists.items() if codes.intersection(listed.places)}

    def level(self, place: str) -> Level | None:
        levels = (listed.level for listed in self.naming(place).values())
        return max(levels, key=get_args(Level).index, default=None)

    def riskiest(self, places: Iterable[str]) -> str | None:
        ranks = {place: get_args(Level).index(level) for place in places if (level := self.level(place))}
        return max(ranks, key=ranks.__getitem__, default=None)


Tie = Literal["registration", "residence", "address", "business", "bank_account"]


class Exposure(Value):
    """One party's tie to a listed place."""

    party: str | None
    name: str
    country: str
    tie: Tie
    lists: tuple[str, ...]
    level: Level


class CountryRisk(Value):
    edition: str
    exposures: tuple[Exposure, ...] = ()


def load_country_lists(own: Path | None = None) -> CountryLists:
    """A user's file replaces the shipped one whole."""
    path = own or Path(__file__).with_suffix(".toml")
    try:
        return CountryLists.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise BadSetting(f"KYB_COUNTRY_RISK ({path}): {describe(error)}") from None
    except (OSError, ValueError) as error:
        raise BadSetting(f"KYB_COUNTRY_RISK ({path}): {error}") from None
