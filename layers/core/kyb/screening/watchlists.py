"""Turns what OpenSanctions matched into hits."""

from collections.abc import Sequence

from kyb.domain.lookup import Missing
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Comparison, Hit, HitStatus, Matched, Topic, hit_id
from kyb.domain.value import digest
from kyb.screening.comparisons import compare_birth_date, compare_country, compare_number
from kyb.screening.entry import Entry, Number
from kyb.sources.opensanctions import OPENSANCTIONS, Entity, entity_url, match
from kyb.sources.source import Asker

_NUMBERS = ("registrationNumber", "leiCode", "ogrnCode", "innCode")
# Topics that describe an entity and hold nothing against it.
_NEUTRAL = ("corp.public", "fin", "gov")
_PEP = ("role.pep", "role.rca", "role.diplo", "role.judge", "role.pol")


def match_watchlists(asker: Asker, parties: Sequence[Party]) -> Matched:
    answers = match(asker, parties)
    if isinstance(answers, Missing):
        return Matched(failure=answers)
    hits: list[Hit] = []
    failure = None
    for party, answer in zip(parties, answers, strict=True):
        hits += filter(None, (_hit(party, entity) for entity in answer.entities))
        if not answer.complete:
            detail = "OpenSanctions has more matches for a name than it sent; give a birth date or a number."
            failure = Missing(status="unavailable", source=OPENSANCTIONS.name, detail=detail)
    return Matched(hits=tuple(hits), failure=failure)


def _hit(party: Party, entity: Entity) -> Hit | None:
    """None for an entity that is merely on record, as a company is in its own register."""
    topics = _values(entity, "topics")
    topic = topic_of(topics)
    if topic is None:
        return None
    is_person = entity.schema_name == "Person"
    countries = _values(entity, "nationality" if is_person else "jurisdiction", "country")
    entry = Entry(
        id=entity.id,
        kind="person" if is_person else "company",
        names=(entity.caption.strip() or entity.id, *_values(entity, "name", "alias")),
        programmes=(*topics, *_values(entity, "programId")),
        birth_dates=_values(entity, "birthDate"),
        countries=countries,
        numbers=tuple(Number(number=number) for number in _values(entity, *_NUMBERS) if number.strip("0")),
        url=entity_url(entity.id),
    )
    detail = compare_birth_date(party, entry) if is_person else compare_number(party, entry)
    status: HitStatus = "potential"
    if detail.verdict == ("conflicts" if is_person else "agrees"):
        status = "discounted" if is_person else "confirmed"
    name = Comparison(field="name", party=party.name, entry=entity.caption, verdict="agrees")
    stored = entry.model_dump(mode="json", exclude_defaults=True)
    return Hit(
        id=hit_id(party.id, OPENSANCTIONS.name, entity.id),
        party=party.id,
        party_name=party.name,
        list=OPENSANCTIONS.name,
        entry_id=entity.id,
        matched_name=entity.caption,
        score=entity.score,
        status=status,
        topic=topic,
        programmes=entry.programmes,
        comparisons=(name, detail, compare_country(party, entry)),
        url=entity_url(entity.id),
        entry=stored | {"datasets": sorted(entity.datasets)},
        entry_hash=_hash_under(entity.id, stored),
        former_entries={former: _hash_under(former, stored) for former in entity.referents},
    )


def _hash_under(entity_id: str, entry: dict[str, object]) -> str:
    return digest(entry | {"id": entity_id, "url": entity_url(entity_id)})[:16]


def topic_of(topics: tuple[str, ...]) -> Topic | None:
    if "sanction" in topics:
        return "sanction"
    if any(topic in _PEP for topic in topics):
        return "pep"
    # The set of topics grows, so one that is not known here is worth a look.
    neutral = all(topic in _NEUTRAL or topic.partition(".")[0] in _NEUTRAL for topic in topics)
    return None if neutral else "other"


def _values(entity: Entity, *properties: str) -> tuple[str, ...]:
    """Sorted, since the service keeps no order and a changed entry reopens a cleared hit."""
    values = (value for name in properties for value in entity.properties.get(name, ()))
    return tuple(sorted(value for value in values if isinstance(value, str)))
