"""Switzerland's list, from SECO. The file keeps each target's history, and the targets that were delisted."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry, EntryKind
from kyb.screening.readers.markup import edition, elements, moment, named, surname_first, text, texts
from kyb.screening.readers.prose import labelled_numbers

_KINDS: dict[str, EntryKind] = {"individual": "person", "entity": "company", "object": "craft"}
_SURNAMES = ("family-name", "maiden-name")
_NO_PART_OF_A_NAME = ("title", "suffix")

Parts = list[tuple[str, str]]
"""Each part's type and text, in order."""


def read(content: bytes) -> Edition:
    # Only the root's own children count, since a modification nests whole targets as they once were.
    [root] = elements(content, "swiss-sanctions-list")
    programmes = {
        each.get("ssid", ""): text(programme, "program-key[@lang='eng']") or text(programme, "program-key")
        for programme in root.iterfind("sanctions-program")
        for each in programme.iterfind("sanctions-set")
    }
    places = {place.get("ssid", ""): _country(place) for place in root.iterfind("place")}
    targets = filter(_is_listed, root.iterfind("target"))
    entries = [named(lambda target: _entry(target, programmes, places), target) for target in targets]
    return edition(entries, moment(root.get("date", "")[:10], "%Y-%m-%d"))


def _is_listed(target: Element) -> bool:
    """Of two changes on one day, or with no date, the file has the later one first."""

    def day(change: Element) -> str:
        return change.get("effective-date") or change.get("publication-date", "")

    latest = max(target.iterfind("modification"), key=day, default=None)
    return latest is None or latest.get("modification-type") != "de-listed"


def _entry(target: Element, programmes: dict[str, str], places: dict[str, str]) -> Entry:
    party = next((child for child in target if child.tag in _KINDS), target)
    kind = _KINDS.get(party.tag, "unknown")
    strong, weak = _names(party)
    remarks = "; ".join(texts(party, "other-information"))
    if kind == "person":
        countries = [_country(nationality) for nationality in party.iterfind("identity/nationality")]
    else:
        countries = [places.get(at.get("place-id", ""), "") for at in party.iterfind("identity/address")]
    return Entry(
        id=target.get("ssid", ""),
        kind=kind,
        names=tuple(strong or weak),
        weak_aliases=tuple(weak if strong else ()),
        programmes=tuple(programmes.get(each.strip(), "") for each in texts(target, "sanctions-set-id")),
        birth_dates=tuple(map(_birth_date, party.iterfind("identity/day-month-year"))),
        countries=tuple(countries),
        numbers=() if kind == "person" else labelled_numbers(remarks),
        remarks=remarks,
    )


def _names(party: Element) -> tuple[list[str], list[str]]:
    """The strong and the weak."""
    names = sorted(party.iterfind("identity/name"), key=lambda name: name.get("name-type") != "primary-name")
    strong: list[str] = []
    weak: list[str] = []
    given_names = ""
    for name in names:
        is_alias = name.get("name-type") != "primary-name"
        graded = weak if is_alias and name.get("quality") == "low" else strong
        for parts in _spellings(name):
            surname = " ".join(written for part, written in parts if part in _SURNAMES)
            rest = " ".join(written for part, written in parts if part not in _SURNAMES)
            given_names = given_names or rest
            is_fragment = {part for part, _ in parts} == {"given-name"} and " " not in rest
            if is_alias and not rest and given_names:
                # A bare surname, such as a maiden name, would match a whole family.
                graded.append(surname_first(surname, given_names))
            elif is_alias and is_fragment:
                weak.append(rest)
            else:
                graded.append(surname_first(surname, rest))
    return strong, weak


def _spellings(name: Element) -> Iterator[Parts]:
    """The name, and then the same in each language and script. A part that lacks one keeps its own."""
    parts = [
        part for part in name.iterfind("name-part") if part.get("name-part-type") not in _NO_PART_OF_A_NAME
    ]
    parts.sort(key=lambda part: int(part.get("order") or 0))
    own = [(part.get("name-part-type", ""), text(part, "value")) for part in parts]
    yield own
    variants: dict[tuple[str | None, str | None], dict[int, list[str]]] = defaultdict(dict)
    for at, part in enumerate(parts):
        for variant in part.iterfind("spelling-variant"):
            writing = variant.get("lang"), variant.get("script")
            variants[writing].setdefault(at, []).append(variant.text or "")
    for by_part in variants.values():
        for turn in range(max(map(len, by_part.values()))):
            spelt = {at: choices[min(turn, len(choices) - 1)] for at, choices in by_part.items()}
            yield [(part, spelt.get(at, value)) for at, (part, value) in enumerate(own)]


def _birth_date(born: Element) -> str:
    year, month, day = (born.get(part, "") for part in ("year", "month", "day"))
    return "-".join(part.zfill(2) for part in (year, month, month and day) if part) if year else ""


def _country(holder: Element) -> str:
    country = holder.find("country")
    return "" if country is None else country.get("iso-code") or country.text or ""
