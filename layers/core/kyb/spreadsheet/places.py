"""Places in cells that hold more, or less, than one country's name. A risky one must not be left out."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from kyb.domain.run.country_risk import CountryLists, load_country_lists
from kyb.sources.addresses import places_of
from kyb.spreadsheet.doubts import unread_columns
from kyb.spreadsheet.headers import Column, has_word
from kyb.spreadsheet.rows import Row
from kyb.spreadsheet.table import Table


def riskiest_place(text: str) -> str | None:
    """Of `Iran / UAE`, or of an address. None if it names no place that carries a risk."""
    return _lists().riskiest(places_of(text[:500]))


def unread_place_columns(table: Table, used: Collection[Column]) -> list[Column]:
    titled = unread_columns(table, used)
    return [
        Column(position, title, "countries")
        for position, title in titled
        if has_word(title, "about_places") and not has_word(title, "about_origin")
    ]


def high_risk_places(row: Row, columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        place = riskiest_place(row.text(column))
        if place and _lists().level(place) == "high":
            row.note(column, f"lies in {place}, so that is added to the business's countries")
            yield place


@cache
def _lists() -> CountryLists:
    """The shipped ones, since a stack's own are not at hand where its file is read."""
    return load_country_lists()
