"""The names that `kyb screen` is given, and their hits on the local lists."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from kyb.domain.country import parse_jurisdiction
from kyb.domain.errors import BadInput, KybError
from kyb.domain.legal_forms import words
from kyb.domain.party import Party, PartyKind, party_id
from kyb.domain.screening import Hit
from kyb.screening.screen import screen
from kyb.settings import load_settings
from kyb.storage.lists import FolderStore
from kyb_cli.home import home
from kyb_cli.lists import fetch_missing
from kyb_cli.output import warn
from kyb_cli.spreadsheet.table import read_table

MAX_NAME_LENGTH = 500

_COLUMNS = {
    "name": ("full name", "company name", "legal name", "entity name", "customer name", "party name"),
    "kind": ("party type", "entity type"),
    "birth_date": ("date of birth", "dob", "birth year"),
    "number": ("company number", "registration number"),
    "country": (),
}
_KINDS: dict[str, PartyKind] = {
    **dict.fromkeys(("person", "individual", "natural person"), "person"),
    **dict.fromkeys(("company", "entity", "legal entity", "organisation", "organization"), "company"),
    **dict.fromkeys(("", "other", "unknown"), "other"),
}


def read_parties(path: Path, defaults: Mapping[str, str]) -> list[Party]:
    parties = []
    for row in read_table(path, _COLUMNS, required=["name"]).rows:
        try:
            if row.fault:
                raise BadInput(row.fault)
            parties.append(as_party({**defaults, **row.fields}))
        except BadInput as error:
            raise BadInput(f"{path}, line {row.line}: {error}") from None
    if not parties:
        raise BadInput(f"{path} has a header and no names.")
    return parties


def as_party(fields: Mapping[str, str]) -> Party:
    name, kind = fields.get("name", "").strip(), _KINDS.get(" ".join(fields.get("kind", "").lower().split()))
    if len(name) > MAX_NAME_LENGTH:
        raise BadInput(f"The name is longer than {MAX_NAME_LENGTH} characters.")
    if not words(name):
        raise BadInput("The name is blank, or has no letters or digits.")
    if kind is None:
        raise BadInput(f"The kind must be person, company or blank, not {fields['kind'][:40]!r}.")
    birth_date, country = fields.get("birth_date"), fields.get("country", "")
    if birth_date and not re.search(r"\b(19|20)\d\d\b", birth_date):
        raise BadInput("The birth date needs a year of four digits, as in 1970 or 1970-05-21.")
    # The country only explains a hit, so one that is not understood is no reason to leave a name unscreened.
    code = parse_jurisdiction(country)
    return Party(
        id=party_id(name, kind, birth_date, fields.get("number"), country),
        name=name,
        kind=kind,
        birth_date=birth_date,
        number=fields.get("number"),
        country=code,
        nationality=code,
    )


def screen_locally(parties: Sequence[Party]) -> tuple[list[tuple[Party, list[Hit]]], dict[str, str]]:
    """Each party with its hits, and each enabled list's status. With no list at all there is no result."""
    settings, folder = load_settings(), home() / "lists"
    if not settings.lists:
        raise BadInput("No sanctions list is enabled; add one to KYB_SOURCES.")
    fetch_missing(folder, settings)
    screening = screen(parties, FolderStore(folder), settings.lists)
    if all(version.status == "missing" for version in screening.lists):
        raise KybError(
            "Nothing was screened: there is no list yet. Run `kyb lists update` or `kyb lists import`."
        )
    for version in screening.lists:
        if version.status != "current":
            warn(f"{version.list} is {version.status}, so a name with no hit is not cleared.")
    hits = defaultdict(list)
    for hit in screening.hits:
        hits[hit.party].append(hit)
    statuses: dict[str, str] = {version.list: version.status for version in screening.lists}
    return [(party, hits[party.id]) for party in parties], statuses
