"""FollowTheMoney entities, and the simple CSV that OpenSanctions makes of them."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from kyb.domain.errors import describe
from kyb.screening.entry import Entry, EntryKind, Number
from kyb.screening.numbers import number_key
from kyb.screening.own_lists import own_topic
from kyb.screening.readers.markup import edition, named
from kyb.screening.readers.prose import kind_by_name, merged
from kyb.screening.readers.table import lines_of, records
from kyb.screening.watchlists import topic_of

_KINDS: dict[str, EntryKind] = {
    "Person": "person",
    "LegalEntity": "unknown",
    **dict.fromkeys(("Company", "Organization", "PublicBody"), "company"),
    **dict.fromkeys(("Vessel", "Airplane"), "craft"),
}
_NUMBERS = ("registrationNumber", "leiCode", "ogrnCode", "innCode", "taxNumber", "imoNumber")
_SIMPLE_HEADER = re.compile(rb'(\xef\xbb\xbf)?"?id"?,"?schema"?,"?name"?,')
# The simple CSV does not say what an identifier is. A short one may be a code that many companies share.
_SHORTEST_IDENTIFIER = 6


class _Entity(BaseModel):
    id: str = Field(min_length=1)
    schema_name: str = Field(alias="schema")
    caption: str | None = None
    properties: dict[str, list[JsonValue]] = {}
    target: bool | None = None

    def texts(self, *properties: str) -> tuple[str, ...]:
        """Sorted, since an export keeps no order and a changed entry reopens a cleared hit."""
        values = (value for name in properties for value in self.properties.get(name, ()))
        return tuple(sorted(value for value in values if isinstance(value, str)))


def read_entities(content: bytes) -> list[Entry]:
    """Where the file marks its targets, their relatives, owners and subsidiaries are not listed with them."""
    parties: dict[str, _Entity] = {}
    programmes: dict[str, set[str]] = defaultdict(set)
    for entity in _entities(content):
        if entity.schema_name == "Sanction":
            for party_id in entity.texts("entity"):
                programmes[party_id].update(entity.texts("programId") or entity.texts("program"))
        elif entity.schema_name in _KINDS:
            _gather(parties, entity)
    marks_targets = any(party.target for party in parties.values())
    listed = [
        party
        for party in parties.values()
        if party.target is not False or not marks_targets or topic_of(party.texts("topics"))
    ]
    return edition([named(lambda it: _from_entity(it, programmes[it.id]), party) for party in listed]).entries


def _entities(content: bytes) -> Iterator[_Entity]:
    content = content.removeprefix(b"\xef\xbb\xbf")
    place = "it"
    try:
        if content.lstrip().startswith(b"["):
            yield from TypeAdapter(list[_Entity]).validate_json(content)
            return
        for number, line in enumerate(content.splitlines(), start=1):
            place = f"line {number}"
            if line.strip():
                yield _Entity.model_validate_json(line)
    except ValidationError as error:
        raise ValueError(f"{place} is not FollowTheMoney, one entity a line ({describe(error)})") from None


def _gather(parties: dict[str, _Entity], fragment: _Entity) -> None:
    """One entity may come in several lines."""
    party = parties.setdefault(fragment.id, fragment)
    if party is not fragment:
        party.target = party.target or fragment.target
        for name, values in fragment.properties.items():
            party.properties.setdefault(name, []).extend(values)


def _from_entity(entity: _Entity, programmes: set[str]) -> Entry:
    topics, weak = entity.texts("topics"), entity.texts("weakAlias")
    aliases = (alias for alias in entity.texts("alias", "previousName") if alias not in weak)
    from_parts = " ".join(text for part in ("firstName", "lastName") for text in entity.texts(part)[:1])
    # An entity with no name has its schema for a caption.
    caption = [entity.caption] if entity.caption and entity.caption != entity.schema_name else []
    names = (*(caption or entity.texts("name") or [from_parts]), *entity.texts("name"), *aliases)
    kind = _kind(entity.schema_name, names[0])
    return Entry(
        id=entity.id,
        kind=kind,
        names=names,
        weak_aliases=weak,
        programmes=(*topics, *sorted({*programmes, *entity.texts("programId")})),
        topic=own_topic(topics),
        asset_freeze=False,
        birth_dates=entity.texts("birthDate"),
        countries=_countries(entity.texts("nationality", "citizenship", "jurisdiction", "country")),
        numbers=() if kind == "person" else _numbers(entity.texts(*_NUMBERS), shortest=3),
    )


def is_simple_csv(content: bytes) -> bool:
    return bool(_SIMPLE_HEADER.match(content))


def read_simple_csv(content: bytes) -> list[Entry]:
    rows = (row for row in records(lines_of(content), "id", "schema", "name") if row["schema"] in _KINDS)
    return merged(edition([named(_from_row, row) for row in rows]).entries)


def _from_row(row: dict[str, str]) -> Entry:
    def values(column: str) -> tuple[str, ...]:
        return tuple(next(csv.reader([" ".join(row.get(column, "").split())], delimiter=";"), ()))

    kind = _kind(row["schema"], row["name"])
    # Weak aliases are not marked here. A person's alias of one word is a nickname or a given name.
    weak = [alias for alias in values("aliases") if kind == "person" and re.fullmatch(r"[!-~Ѐ-ӿ]+", alias)]
    return Entry(
        id=row["id"] or row["name"],
        kind=kind,
        names=(row["name"], *(alias for alias in values("aliases") if alias not in weak)),
        weak_aliases=tuple(weak),
        programmes=values("program_ids") or values("dataset"),
        topic="own_list",
        asset_freeze=False,
        birth_dates=values("birth_date"),
        countries=_countries(values("countries")),
        numbers=() if kind == "person" else _numbers(values("identifiers"), _SHORTEST_IDENTIFIER),
    )


def _kind(schema: str, name: str) -> EntryKind:
    return kind_by_name(name) if _KINDS[schema] == "unknown" else _KINDS[schema]


def _countries(codes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(code.upper() for code in codes)


def _numbers(written: tuple[str, ...], shortest: int) -> tuple[Number, ...]:
    bare = dict.fromkeys(number.removeprefix("IMO") for number in written)
    return tuple(Number(number=number) for number in bare if len(number_key(number)) >= shortest)
