"""Screens parties against every list in use."""

from collections.abc import Iterable, Sequence
from typing import get_args

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit, HitStatus, Screening
from kyb.screening.hits import find_hits
from kyb.screening.library import open_list
from kyb.screening.matching.comparable import can_be_compared
from kyb.storage.lists import ListStore


def screen(parties: Sequence[Party], store: ListStore, lists: Sequence[str]) -> Screening:
    hits: list[Hit] = []
    versions = []
    for name in lists:
        version, index = open_list(store, name)
        versions.append(version)
        if index:
            hits += (hit for party in parties for hit in find_hits(party, name, index))
    names = {(party.id, name) for party in parties for name in (party.name, *party.other_names)}
    return Screening(
        hits=gravest_first(hits),
        lists=tuple(versions),
        names_screened=len(names),
        not_compared=tuple(dict.fromkeys(party.name for party in parties if not can_be_compared(party))),
    )


def gravest_first(hits: Iterable[Hit]) -> tuple[Hit, ...]:
    ranked = sorted(hits, key=lambda hit: (get_args(HitStatus).index(hit.status), -hit.score))
    # A party can be given twice, as an officer and as an owner.
    unique: dict[str, Hit] = {}
    for hit in ranked:
        unique.setdefault(hit.id, hit)
    return tuple(unique.values())
