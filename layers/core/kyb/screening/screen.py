"""Screens parties against every list in use."""

from collections.abc import Sequence
from typing import get_args

from kyb.domain.answer import Missing
from kyb.domain.party import Party
from kyb.domain.screening import Hit, HitStatus, Screened, Screening
from kyb.screening.hits import find_hits
from kyb.screening.library import open_list
from kyb.screening.watchlists import watchlist_hit
from kyb.sources import opensanctions
from kyb.sources.source import Asker
from kyb.storage.lists import ListStore


def screen(
    parties: Sequence[Party], store: ListStore, lists: Sequence[str], asker: Asker | None = None
) -> Screened:
    """With an asker, OpenSanctions is asked as well. The gravest hits come first."""
    hits: list[Hit] = []
    versions = []
    for name in lists:
        version, index = open_list(store, name)
        versions.append(version)
        if index:
            hits += (hit for party in parties for hit in find_hits(party, name, index))
    further, failure = _ask_opensanctions(parties, asker) if asker else ([], None)
    ranked = sorted((*hits, *further), key=lambda hit: (get_args(HitStatus).index(hit.status), -hit.score))
    # A party can be given twice, as an officer and as an owner.
    unique: dict[str, Hit] = {}
    for hit in ranked:
        unique.setdefault(hit.id, hit)
    names = {(party.id, name) for party in parties for name in (party.name, *party.other_names)}
    screening = Screening(hits=tuple(unique.values()), lists=tuple(versions), names_screened=len(names))
    return Screened(screening=screening, opensanctions_asked=asker is not None, opensanctions_failure=failure)


def _ask_opensanctions(parties: Sequence[Party], asker: Asker) -> tuple[list[Hit], Missing | None]:
    hits: list[Hit] = []
    failure = None
    for party, answer in zip(parties, opensanctions.match(asker, parties), strict=True):
        if isinstance(answer, Missing):
            failure = answer
            continue
        hits += filter(None, (watchlist_hit(party, entity) for entity in answer.entities))
        if not answer.complete and not failure:
            detail = "OpenSanctions has more matches for a name than it sent; give a birth date or a number."
            failure = Missing(status="unavailable", source=opensanctions.OPENSANCTIONS.name, detail=detail)
    return hits, failure
