"""Screens one party against one list."""

from typing import NamedTuple

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Comparison, Hit, HitStatus, hit_id
from kyb.domain.value import digest
from kyb.screening.comparisons import (
    compare_birth_date,
    compare_country,
    compare_number,
    status_by_number_alone,
)
from kyb.screening.entry import Entry
from kyb.screening.index import Index
from kyb.screening.matching.alignment import Alignment
from kyb.screening.matching.explanation import explain
from kyb.screening.matching.people import is_rare_full_name
from kyb.screening.matching.scoring import THRESHOLD, score
from kyb.screening.matching.searched import searched_names
from kyb.screening.numbers import number_key
from kyb.screening.publishers.official import PUBLISHERS


class _NameMatch(NamedTuple):
    score: float
    written: str
    at: int
    """The position of the listed name among the entry's names and then its weak aliases."""
    names: Alignment


def find_hits(party: Party, list_name: str, index: Index) -> list[Hit]:
    """Every entry that the party may be, each once. There is no cap: a cleared hit must hide no other."""
    matches: dict[int, list[_NameMatch]] = {
        position: []
        for number in party.numbers
        for position in index.entries_by_number.get(number_key(number), ())
    }
    for written, spelling, kind in searched_names(party):
        for place, names in index.names.candidates(spelling, kind):
            if (alike := score(names)) >= THRESHOLD:
                matches.setdefault(place.entry, []).append(_NameMatch(alike, written, place.name, names))
    hits = (_hit(party, list_name, index.entry(position), found) for position, found in matches.items())
    return [hit for hit in hits if hit]


def _hit(party: Party, list_name: str, entry: Entry, matches: list[_NameMatch]) -> Hit | None:
    if entry.kind == "craft" and party.kind != "other":
        return None
    ranked = sorted(matches, key=lambda match: (-match.score, match.at))
    strong = next((match for match in ranked if match.at < len(entry.names)), None)
    weak = next((match for match in ranked if match.at >= len(entry.names)), None)
    detail = compare_birth_date(party, entry) if entry.kind == "person" else compare_number(party, entry)
    status = _status(party, entry, detail, strong, weak)
    if status is None:
        return None
    listed = (*entry.names, *entry.weak_aliases)
    comparisons = [
        Comparison(field=field, party=match.written, entry=listed[match.at], verdict="agrees")
        for field, match in (("name", strong), ("weak_alias", weak))
        if match
    ] or [Comparison(field="name", party=party.name, entry=listed[0], verdict="conflicts")]
    if party.kind not in (entry.kind, "other") and entry.kind != "unknown":
        comparisons.append(Comparison(field="kind", party=party.kind, entry=entry.kind, verdict="conflicts"))
    best = strong or weak
    regime = PUBLISHERS[list_name].regime if list_name in PUBLISHERS else None
    stored = entry.model_dump(mode="json", exclude_defaults=True)
    return Hit(
        id=hit_id(party.id, list_name, entry.id),
        party=party.id,
        party_name=party.name,
        list=list_name,
        entry_id=entry.id,
        matched_name=listed[best.at if best else 0],
        score=round(best.score, 3) if best else 1.0,
        status=status,
        topic=entry.topic,
        programmes=entry.programmes,
        freezes_in=(regime,) if regime and entry.asset_freeze else (),
        comparisons=(*comparisons, detail, compare_country(party, entry)),
        explanation=explain(best.names) if best else "The names differ, but the numbers are the same.",
        url=entry.url,
        entry=stored,
        entry_hash=digest(stored)[:16],
    )


def _status(
    party: Party, entry: Entry, detail: Comparison, strong: _NameMatch | None, weak: _NameMatch | None
) -> HitStatus | None:
    if not strong and not weak:
        return status_by_number_alone(party, entry)
    if detail.verdict in ("agrees", "within_two_years"):
        return "potential" if entry.kind == "person" else "confirmed"
    if not strong:
        # A weak alias is a nickname or an acronym: it supports a hit, and raises none alone.
        return None
    # Lists have wrong birth years, so one cannot outweigh a name that hardly anybody else bears.
    is_namesake = (
        entry.kind == "person" and detail.verdict == "conflicts" and not is_rare_full_name(strong.names)
    )
    return "discounted" if is_namesake else "potential"
