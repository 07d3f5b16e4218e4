"""A run's ownership as statements of the Beneficial Ownership Data Standard, version 0.4."""

from collections import defaultdict
from typing import Any

from kyb.domain.run.kinds import kind
from kyb.domain.run.ownership import SUBJECT, End, Gap, Holding, Ownership
from kyb.domain.run.party import Party
from kyb.domain.run.result import Result
from kyb.domain.value import digest
from kyb.ownership.bods_interests import PARENTS, ROLES

Json = dict[str, Any]

_REGISTER_SCHEMES = {
    "GB": "GB-COH",
    "PL": "PL-KRS",
    "FR": "FR-RCS",
    "NO": "NO-BRC",
    "CZ": "CZ-ICO",
    "BR": "BR-CNPJ",
}
_REASONS = {
    "listed": "subjectExemptFromDisclosure",
    "regulated": "subjectExemptFromDisclosure",
    "public_body": "subjectExemptFromDisclosure",
    "state": "subjectExemptFromDisclosure",
    "no_owner": "noBeneficialOwners",
    "no_owners": "noBeneficialOwners",
    "dispersed": "noBeneficialOwners",
}
_ENTITY_TYPES: dict[str, Json] = {
    "trust": {"type": "arrangement", "subtype": "trust"},
    "public_body": {"type": "stateBody"},
}
_ROLE_TYPES = {role: code for code, role in ROLES.items()} | {"director": "boardMember"}


def to_bods(result: Result) -> list[Json]:
    """Parties first, as the standard asks. A branch that stops names no owner, and gives the reason."""
    ownership = result.ownership
    links: dict[tuple[str, str, str], list[Holding]] = defaultdict(list)
    for holding in ownership.holdings:
        if not holding.restated:
            links[holding.owner, holding.owned, holding.basis].append(holding)
    managers = [manager.party for manager in ownership.senior_managers]
    linked = {SUBJECT, *managers, *(party for link in links for party in link[:2])}
    parties = {party.id: party for party in (*result.officers, *ownership.parties) if party.id in linked}
    parties = parties or {SUBJECT: Party(id=SUBJECT, name=result.request.name, kind="company")}
    withheld = {gap.party for gap in ownership.gaps if gap.cause == "undisclosed"}

    statements = [
        _statement(result, party.id, "person", _person(party, anonymous=party.id in withheld))
        if party.kind == "person"
        else _statement(result, party.id, "entity", _entity(party))
        for party in parties.values()
    ]
    for (owner, owned, basis), holdings in links.items():
        interests = [_interest(holding, ownership) for holding in holdings]
        details: dict[str, Any] = {"subject": owned, "interestedParty": owner, "interests": interests}
        statement = _statement(result, _link_id(owner, owned, basis), "relationship", details)
        statements.append(statement | {"source": _source(holdings[0].basis, holdings[0].source_url)})
    for manager in ownership.senior_managers:
        office = {"type": "seniorManagingOfficial", "details": manager.role}
        details = {"subject": SUBJECT, "interestedParty": manager.party, "interests": [office]}
        statement = _statement(result, _link_id(manager.party, "manages"), "relationship", details)
        statements.append(statement | {"source": _source(manager.basis)})
    for stop in ownership.stops():
        if stop.party in parties and parties[stop.party].kind != "person":
            statements += _in_place_of_an_owner(result, stop)
    return statements


def _in_place_of_an_owner(result: Result, stop: Gap | End) -> list[Json]:
    stated = stop.stated if isinstance(stop, End) else None
    if stop.cause in ("declared", "verified", "small") and not stated:
        return []
    reason = _REASONS.get(stated or stop.cause, "informationUnknownToPublisher")
    details = {"subject": stop.party, "interestedParty": {"reason": reason, "description": stop.reason}}
    statement = _statement(result, _link_id(stop.party, stop.reason), "relationship", details)
    return [statement | {"source": _source(stop.cause)} if stated else statement]


def _link_id(*parts: str) -> str:
    return "r-" + digest(*parts)[:12]


def _statement(result: Result, record_id: str, record_type: str, details: Json) -> Json:
    day = (result.finished_at or result.created_at).date().isoformat()
    return {
        "statementId": digest(result.run_id, record_id),
        "statementDate": day,
        "declarationSubject": SUBJECT,
        "publicationDetails": {"publicationDate": day, "bodsVersion": "0.4", "publisher": {"name": "kyb"}},
        "recordId": record_id,
        "recordType": record_type,
        "recordStatus": "new",
        "recordDetails": {"isComponent": False, **details},
    }


def _source(basis: str, url: str | None = None) -> Json:
    if basis == "declared":
        return {"type": ["selfDeclaration"]}
    if basis == "verified":
        return {"type": ["selfDeclaration", "verified"]}
    # A holding does not say whether an aggregator relayed it; the address does.
    return _present({"description": "A public register, read by kyb", "url": url})


def _person(party: Party, *, anonymous: bool) -> Json:
    if anonymous:
        return {
            "personType": "anonymousPerson",
            "unspecifiedPersonDetails": {"reason": "interestedPartyExemptFromDisclosure"},
        }
    names = [{"type": "legal", "fullName": party.name}]
    names += [{"type": "alternative", "fullName": name} for name in party.other_names]
    return _present({"personType": "knownPerson", "names": names, "birthDate": party.birth_date})


def _entity(party: Party) -> Json:
    identifiers = [{"id": party.lei, "scheme": "XI-LEI"}] if party.lei else []
    if party.number and party.country:
        scheme = _REGISTER_SCHEMES.get(party.country)
        register = {"scheme": scheme} if scheme else {"schemeName": f"Company register of {party.country}"}
        identifiers.append({"id": party.number, **register})
    return _present(
        {
            "entityType": _entity_type(party),
            "name": party.name,
            "alternateNames": list(party.other_names),
            "jurisdiction": party.country and {"name": party.country, "code": party.country},
            "identifiers": identifiers,
        }
    )


def _entity_type(party: Party) -> Json:
    plain = {"type": "registeredEntity" if party.kind == "company" else "legalEntity"}
    if not party.entity_kind:
        return plain
    return _ENTITY_TYPES.get(party.entity_kind, plain) | {"details": kind(party.entity_kind).title}


def _interest(holding: Holding, ownership: Ownership) -> Json:
    interest: Json = {
        "type": _interest_type(holding),
        "directOrIndirect": "unknown" if holding.directness == "either" else holding.directness,
        "share": _share(holding),
        "details": next((code for code, kind in PARENTS.items() if kind == holding.control), None)
        or holding.role
        or (holding.via and f"held-as-{holding.via}"),
    }
    owners = {
        owner.party
        for found in ownership.beneficial_owners.values()
        for owner in found
        if owner.verdict == "met"
    }
    return _present(interest) | ({"beneficialOwnershipOrControl": True} if holding.owner in owners else {})


def _interest_type(holding: Holding) -> str:
    if holding.interest != "control":
        return "shareholding" if holding.interest == "shares" else "votingRights"
    if holding.role in _ROLE_TYPES:
        return _ROLE_TYPES[holding.role]
    return "appointmentOfBoard" if holding.control == "board" else "otherInfluenceOrControl"


def _share(holding: Holding) -> Json:
    if holding.min_pct is not None and holding.min_pct == holding.max_pct:
        return {"exact": float(holding.min_pct)}
    ends = {
        "exclusiveMinimum" if holding.min_exclusive else "minimum": holding.min_pct,
        "exclusiveMaximum" if holding.max_exclusive else "maximum": holding.max_pct,
    }
    return {name: float(pct) for name, pct in ends.items() if pct is not None}


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
