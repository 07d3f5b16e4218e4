"""Reads control statements. Their shape is undocumented, so each known spelling is tried in turn."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.identifiers import same_number
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.party import Interest, Owner, OwnerStatement, Party
from kyb.domain.value import Value
from kyb.sources.fields import Row, as_date, as_line, as_number, as_rows, organisation_id
from kyb.sources.opencorporates.companies import SITE, as_jurisdiction, as_time, named_party, person
from kyb.sources.source import Reply

_ENTITY_TYPES = ("company", "person", "organisation", "unknown")
_SHARE_FIELDS = ("percentage_of_shares", "voting_percentage", "percentage_of_surplus_assets")
_MECHANISMS: dict[str, dict[str, Any]] = {
    "share_ownership": {"interest": "shares"},
    "right_to_share_surplus_assets": {"interest": "shares"},
    "voting_rights": {"interest": "votes"},
    "right_to_appoint_and_remove_directors": {"interest": "control", "control": "board"},
    "right_to_appoint_and_remove_members": {"interest": "control", "control": "board"},
    "right_to_appoint_and_remove_person": {"interest": "control", "control": "board"},
    "significant_influence_or_control": {"interest": "control", "control": "influence"},
}


class Controlled(Value):
    name: str | None = None
    country: str | None = None
    number: str | None = None


class ControlStatement(Value):
    controlled: Controlled
    owners: tuple[Owner, ...]
    in_place_of_owner: OwnerStatement | None = None
    ended_on: date | None = None
    url: str | None = None

    @property
    def ended(self) -> bool:
        return self.ended_on is not None

    def is_about(self, company: Company) -> bool:
        ours, theirs = company.number, self.controlled.number
        return bool(ours and theirs and same_number(ours, theirs)) and (
            self.controlled.country == company.country
        )


class ControlStatements(Value):
    """Found by name, so some may be about namesakes."""

    statements: tuple[ControlStatement, ...]
    complete: bool = True
    provenance: Provenance


def read_statements(company_name: str, page: int, reply: Reply) -> ControlStatements:
    results = reply.json()["results"]
    rows = [
        _first(row, "statement", "control_statement") or row
        for row in as_rows(_first(results, "statements", "control_statements"))
    ]
    controls = (row for row in rows if row.get("data_type", "control_statement") == "control_statement")
    if int(results.get("page") or page) != page or (not rows and int(results.get("total_count") or 0)):
        raise ValueError("not the page that was asked for")
    return ControlStatements(
        statements=tuple(_statement(row | row.get("properties", {}), reply) for row in controls),
        complete=page >= int(results.get("total_pages") or 0),
        provenance=reply.provenance(f"{SITE}/statements/control_statements?{urlencode({'q': company_name})}"),
    )


def _first(row: Row, *names: str) -> Any:
    return next((row[name] for name in names if row.get(name) is not None), None)


def _statement(row: Row, reply: Reply) -> ControlStatement:
    dates = row | (row.get("other_attributes") or {})
    end = dates.get("end_date") or dates.get("ceased_on")
    controlled = _controlled(row)
    controllers = _controllers(row)
    mechanisms = row.get("control_mechanisms") or [{}]
    owners = tuple(
        Owner(
            party=_party(entity, filed_at=f"{controlled.country}/{controlled.number}"),
            interests=tuple(_interest(mechanism, joint=len(controllers) > 1) for mechanism in mechanisms),
            since=as_date(_first(dates, "start_date", "notified_on")),
            ultimate=_first(row, "ultimate_beneficial_owner", "is_ultimate_beneficial_owner") or False,
            provenances=_provenances(row, reply),
        )
        for entity in controllers
        if not _is_withheld(entity)
    )
    nobody = OwnerStatement(kind="unidentified", text="a control statement that does not name its controller")
    return ControlStatement(
        controlled=controlled,
        owners=owners,
        in_place_of_owner=None if owners and len(owners) == len(controllers) else nobody,
        ended_on=as_date(end),
        url=row.get("opencorporates_url"),
    )


def _controlled(row: Row) -> Controlled:
    # `subject_entity` is the controlled company, although `subject_entities` are its controllers.
    entity = (
        row.get("controlled_entity") or (row.get("object_entities") or [None])[0] or row["subject_entity"]
    )
    _, fields = _unwrapped(entity)
    if not fields.get("name") and not fields.get("company_number"):
        raise ValueError("a statement about no company")
    return Controlled(name=fields.get("name"), country=_country(fields), number=fields.get("company_number"))


def _controllers(row: Row) -> list[Row]:
    listed = _first(row, "controlling_entities", "subject_entities")
    if listed is None:
        listed = [] if row.get("no_controlling_entities_reasons") else [row["controlling_entity"]]
    return as_rows(listed)


def _is_withheld(entity: Row) -> bool:
    kind, fields = _unwrapped(entity)
    return kind is not None and not fields.get("name")


def _unwrapped(entity: Row) -> tuple[str | None, Row]:
    """An entity's type and fields, which lie under the type's name, under `entity_properties`, or bare."""
    for kind in _ENTITY_TYPES:
        if kind in entity:
            return kind, entity[kind]
    return _first(entity, "entity_type", "type"), entity.get("entity_properties", entity)


def _country(fields: Row) -> str | None:
    if code := fields.get("jurisdiction_code"):
        return as_jurisdiction(code)
    return parse_jurisdiction(fields.get("jurisdiction") or "")


def _party(entity: Row, filed_at: str) -> Party:
    kind, fields = _unwrapped(entity)
    if kind == "person":
        return person(fields, filed_at)
    if kind is None and not fields.get("company_number"):
        return named_party(fields, filed_at)
    name, country = as_line(fields["name"]), _country(fields)
    number = as_number(fields.get("company_number"), country)
    return Party(
        id=organisation_id(name, country, number, filed_at),
        name=name,
        kind="company" if kind == "company" or number else "other",
        number=number,
        country=country,
    )


def _interest(mechanism: Row | str, *, joint: bool) -> Interest:
    fields: Row = {"mechanism_type": mechanism} if isinstance(mechanism, str) else mechanism
    properties = fields.get("mechanism_properties") or {}
    share = _first(properties, *_SHARE_FIELDS)
    band = share if isinstance(share, dict) else {"minimum": share, "maximum": share}
    known = share is not None
    via = properties.get("exercised_via")
    return Interest(
        **_MECHANISMS.get(fields.get("mechanism_type", ""), {"interest": "control"}),
        # Controllers who share a statement share its holding, in parts that are not given.
        min_pct=(0 if joint else band.get("minimum") or 0) if known else None,
        max_pct=band.get("maximum", 100),
        min_exclusive=band.get("exclusive_minimum") or False,
        max_exclusive=band.get("exclusive_maximum") or False,
        via=via if via in ("trust", "firm", "nominee") else None,
    )


def _provenances(row: Row, reply: Reply) -> tuple[Provenance, ...]:
    origins = (it.get("provenance", it) for it in as_rows(_first(row, "provenances", "sources") or []))
    return tuple(
        reply.provenance(
            _first(origin, "source_url", "url") or row.get("opencorporates_url") or SITE,
            refreshed_at=as_time(_first(origin, "retrieved_at", "created_at")),
            publisher=_first(origin, "publisher", "source_type"),
        )
        for origin in origins
    )
