"""Why a person in Wikidata is politically exposed: by an office of their own, or by a relative's."""

from datetime import date
from typing import NamedTuple

from kyb.screening.background.offices import Term, is_within, public_terms
from kyb.sources.wikidata.client import Wikidata
from kyb.sources.wikidata.items import BORN, CHILD, DIED, FATHER, MOTHER, PARTNER, SIBLING, SPOUSE, Item

YEARS_AFTER_DEATH = 5
YEARS_AFTER_PARTING = 1
OLDEST_AGE = 110

# What the person is to the relative whom the property names.
_TIES = {
    SPOUSE: "spouse",
    PARTNER: "partner",
    CHILD: "parent",
    FATHER: "child",
    MOTHER: "child",
    SIBLING: "sibling",
}
FAMILY = tuple(_TIES)


class Ground(NamedTuple):
    text: str
    counts: bool


class _Tie(NamedTuple):
    relative: Item
    name: str
    ended: str | None


def grounds(wikidata: Wikidata, person: Item, today: date) -> list[Ground]:
    """Relatives are read only for a person whose own offices do not count."""
    own = [Ground(str(term), term.counts_on(today)) for term in public_terms(wikidata, [person])[person.id]]
    if any(ground.counts for ground in own):
        return own
    ties = [tie for tie in _ties(wikidata, person) if is_of_our_time(tie.relative, today)]
    terms = public_terms(wikidata, [tie.relative for tie in ties])
    return [*own, *(_through(tie, term, today) for tie in ties for term in terms[tie.relative.id])]


def is_of_our_time(person: Item, today: date) -> bool:
    if deaths := person.values(DIED):
        return is_within(YEARS_AFTER_DEATH, max(deaths), today)
    births = person.values(BORN)
    return not births or is_within(OLDEST_AGE, max(births), today)


def _ties(wikidata: Wikidata, person: Item) -> list[_Tie]:
    relatives = wikidata.items(person.values(*FAMILY))
    ties = [
        _Tie(relatives[stated.value], name, stated.end)
        for link, name in _TIES.items()
        for stated in person.stated(link)
        if stated.value in relatives
    ]
    couples = [tie for tie in ties if tie.name in (_TIES[SPOUSE], _TIES[PARTNER])]
    for couple in couples:
        parents = wikidata.items(couple.relative.values(FATHER, MOTHER))
        ties += (_Tie(parent, f"{couple.name} of a child", couple.ended) for parent in parents.values())
    return ties


def _through(tie: _Tie, term: Term, today: date) -> Ground:
    is_close = tie.name != _TIES[SIBLING] or term.rank.with_siblings
    has_lasted = tie.ended is None or is_within(YEARS_AFTER_PARTING, tie.ended, today)
    until = f" until {tie.ended}" if tie.ended else ""
    text = f"{tie.name.capitalize()} of {tie.relative.label} ({tie.relative.id}){until}: {term}"
    return Ground(text, is_close and has_lasted and term.counts_on(today))
