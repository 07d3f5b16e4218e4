"""Canada's autonomous sanctions. The list has no ids, and gives its aliases as prose."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rapidfuzz.fuzz import ratio

from kyb.domain.identity.legal_forms import form_words, split_legal_form, words
from kyb.domain.value import digest
from kyb.screening.entry import Edition, Entry, EntryKind, Number
from kyb.screening.readers.markup import edition, elements, is_too_many, named, require_fields, surname_first
from kyb.screening.readers.prose import birth_date, merged

Record = dict[str, str]

_FORMER_TAGS = {"Entity": "EntityOrShip", "DateOfBirth": "DateOfBirthOrShipBuildDate"}
_LABEL = r"\b(?:[A-Z][a-zé]+ ?:|(?i:(?:also|formerly) known as|[af]\.k\.a\.?):?)"
_BETWEEN_NAMES = re.compile(rf"{_LABEL}|[;\n]|\s(?:or|ou)\s")
_BETWEEN_PEOPLES_NAMES = re.compile(r"[,/()]|\s(?:and|et)\s")
# English and French stand on either side of a slash.
_BETWEEN_LANGUAGES = re.compile(r"(?:\s/\s|(?<=[\w.)]{3})/(?=[\w'’ ]{3}))(?![^(]*\))")
_RESPELT = 60


def read(content: bytes) -> Edition:
    records = [_record(each) for each in elements(content, "data-set", "record") if each.tag == "record"]
    if is_too_many(sum(map(_is_misplaced, records)), len(records)):
        raise ValueError("its values stand under the wrong tags")
    require_fields(records, "LastName", "GivenName", "Aliases")
    return Edition(merged(edition([named(_entry, record) for record in records]).entries))


def _record(element: Element) -> Record:
    """A tag may have its French after a hyphen."""
    fields = ((child.tag.partition("-")[0], (child.text or "").strip()) for child in element)
    return {_FORMER_TAGS.get(tag, tag): value for tag, value in fields if value}


def _is_misplaced(record: Record) -> bool:
    names = (record.get(tag, "") for tag in ("LastName", "GivenName", "EntityOrShip"))
    has_a_number_as_name = any(re.fullmatch(r"[\d-]+|(\d, )?Part [\d.]+", name) for name in names)
    return has_a_number_as_name or not re.search(r"\d", record.get("Item", "1"))


def _entry(record: Record) -> Entry:
    surname, given = record.get("LastName", ""), record.get("GivenName", "")
    body, imo = record.get("EntityOrShip", ""), record.get("ShipIMONumber", "")
    born, aliases = record.get("DateOfBirthOrShipBuildDate", ""), record.get("Aliases", "")
    # `Country` is the regulation's subject, and nobody's nationality.
    programme = record.get("Country", "").partition("/")[0].strip()
    kind: EntryKind
    if surname or given:
        kind = "person"
        others = [_in_full(alias, surname, given) for alias in _peoples_names(aliases)]
        weak = [alias for alias in others if len(words(alias)) < 2 and alias.isascii()]
        names = [surname_first(surname, given), *(alias for alias in others if alias not in weak), body]
    else:
        kind = "craft" if imo else "company"
        names, weak = [*_BETWEEN_LANGUAGES.split(body), body, *_bodies_names(aliases)], []
    place = (f"{tag} {record[tag]}" for tag in ("Schedule", "Item") if record.get(tag, "N/A") != "N/A")
    return Entry(
        # Items repeat across schedules, and the schedules have been renamed.
        id=digest(words(programme), words(names[0]), imo or born)[:12],
        kind=kind,
        names=tuple(names),
        weak_aliases=tuple(weak),
        programmes=(programme,),
        birth_dates=tuple(map(birth_date, re.split(r" or |;", born))) if kind == "person" else (),
        numbers=(Number(number=imo),) if imo else (),
        remarks=", ".join(place),
    )


def _peoples_names(prose: str) -> list[str]:
    pieces = (piece for part in _BETWEEN_NAMES.split(prose) for piece in _BETWEEN_PEOPLES_NAMES.split(part))
    return [piece.strip() for piece in pieces if words(piece)]


def _in_full(alias: str, surname: str, given: str) -> str:
    """Many an alias respells only the surname, or only the given names."""
    written = words(alias)

    def likeness(part: str) -> float:
        own = words(part)
        return ratio(" ".join(written), " ".join(own[: len(written)])) if len(written) <= len(own) else 0

    def repeats(part: str) -> bool:
        return any(ratio(word, own) >= 80 for word in written for own in words(part))

    if likeness(surname) >= max(_RESPELT, likeness(given)) and not (len(written) > 1 and repeats(given)):
        return surname_first(alias, given)
    if likeness(given) >= _RESPELT and not repeats(surname):
        return surname_first(surname, alias)
    return alias


def _bodies_names(prose: str) -> Iterator[str]:
    """Commas part the names only where semicolons do not, and never a name from its legal form."""
    for part in _BETWEEN_NAMES.split(prose):
        for language in _BETWEEN_LANGUAGES.split(part):
            names: list[str] = []
            for piece in [language] if ";" in prose else language.split(","):
                is_a_form = set(words(piece)) <= form_words()
                if names and is_a_form:
                    names[-1] += f",{piece}"
                elif not is_a_form:
                    names.append(re.sub(r"^\s*(?:and|et)\s", "", piece))
            for name in names:
                yield from _either_side_of_and(re.sub(r"^\(([^()]*)\)$", r"\1", name.strip()))


def _either_side_of_and(name: str) -> list[str]:
    """`and` parts two names only where each has a legal form. Elsewhere it belongs to one."""
    sides = name.split(" and ")
    return [name, *sides] if all(all(split_legal_form(side)) for side in sides) else [name]
