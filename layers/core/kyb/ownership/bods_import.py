"""Runs the ownership tests on a BODS 0.4 file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from kyb.domain.errors import BadInput, TooLarge
from kyb.domain.run.kinds import EntityKind, kind, read_kind
from kyb.domain.run.ownership import End, Gap, Holding, Ownership, SanctionsRegime
from kyb.domain.run.party import Party
from kyb.domain.value import now
from kyb.ownership.analysis import analyse
from kyb.ownership.blocking import FrozenParties
from kyb.ownership.bods_file import (
    BodsEntity,
    BodsPerson,
    BodsRecord,
    Relationship,
    Unspecified,
    read_records,
)
from kyb.ownership.bods_interests import as_holdings, current_interests
from kyb.ownership.gaps import gap, held_for_others, that_matter
from kyb.ownership.graph import adjacency, reachable

MAX_PARTIES = 5_000

_COMPANIES = ("registeredEntity", "legalEntity")
_HIDDEN = ("anonymousPerson", "unknownPerson", "anonymousEntity", "unknownEntity")
_KIND_NAMES: dict[type, str] = {BodsEntity: "entity", BodsPerson: "person", Relationship: "relationship"}


def analyse_bods(
    content: bytes, subject: str, listed: Sequence[str] = (), threshold_pct: float = 25
) -> Ownership:
    """Ids are `recordId`s, and a listed party is frozen in every regime. Raises `BadInput`."""
    records = read_records(content)
    _require(records, subject, "The subject", (BodsEntity,))
    for party in listed:
        _require(records, party, "The listed party", (BodsEntity, BodsPerson))
    file = _File(records, preferred=[subject, *listed])
    frozen = FrozenParties(confirmed={file.same[party] for party in listed})
    return analyse(
        file.above(subject), subject, dict.fromkeys(get_args(SanctionsRegime), frozen), threshold_pct
    )


def _require(records: dict[str, BodsRecord], record_id: str, label: str, kinds: tuple[type, ...]) -> None:
    if record_id not in records:
        entities = {key: it.details.name for key, it in records.items() if isinstance(it.details, BodsEntity)}
        near = [key for key, name in entities.items() if record_id.casefold() in f"{key} {name}".casefold()]
        hint = ", ".join(f"{key} ({entities[key]})" for key in (near or list(entities))[:3])
        raise BadInput(
            f"{label} {record_id!r} is no recordId in the file. Its entities include: {hint or 'none'}."
        )
    if not isinstance(details := records[record_id].details, kinds):
        wanted = " or ".join(_KIND_NAMES[it] for it in kinds)
        raise BadInput(f"{label} {record_id!r} is a {_KIND_NAMES[type(details)]}, not an {wanted}.")


class _File:
    def __init__(self, records: dict[str, BodsRecord], preferred: list[str]) -> None:
        self._records = records
        self._parties = {
            key: record.details
            for key, record in records.items()
            if not isinstance(record.details, Relationship)
        }
        self._twins = _join(self._parties, preferred)
        self.same = {twin: party for party, twins in self._twins.items() for twin in twins}
        """The id under which each record's party appears."""
        self._holdings: dict[str, list[Holding]] = defaultdict(list)
        self._statements: dict[str, list[Gap | End]] = defaultdict(list)
        self._first_stated: dict[Holding, tuple[str, str]] = {}
        self._unverified: set[str] = set()
        for key, record in records.items():
            if isinstance(record.details, Relationship) and not record.closed:
                self._read(key, record.details)

    def _read(self, key: str, relationship: Relationship) -> None:
        owner, owned = relationship.interested_party, relationship.subject
        if not (interests := current_interests(relationship)) or isinstance(owned, Unspecified):
            return
        _require(self._records, owned, f"In relationship {key!r}, the subject", (BodsEntity,))
        company = self.same[owned]
        if not self._records[key].verified:
            self._unverified.add(company)
        if isinstance(owner, Unspecified):
            self._statements[company].append(_unspecified(company, owner))
            return
        _require(
            self._records, owner, f"In relationship {key!r}, the interestedParty", (BodsEntity, BodsPerson)
        )
        if owner != owned and self.same[owner] == company:
            return
        holdings = as_holdings(
            self.same[owner], company, interests, kind(_entity_kind(self._parties[company]))
        )
        # Two sources may each state the same holding, between their own records of the two parties.
        self._holdings[company] += [
            holding
            for holding in holdings
            if self._first_stated.setdefault(holding, (owner, owned)) == (owner, owned)
        ]

    def above(self, subject: str) -> Ownership:
        holders = {
            company: [holding.owner for holding in holdings]
            for company, holdings in self._holdings.items()
            if company == subject or not self._is_closed(company)
        }
        above = set(reachable(holders, [subject]))
        if len(above) > MAX_PARTIES:
            raise TooLarge(f"{len(above)} parties stand above the subject; the limit is {MAX_PARTIES}.")
        parties = [party for party in self._twins if party in above]
        holdings = [holding for party in parties if party in holders for holding in self._holdings_of(party)]
        found = [stop for party in parties for stop in self._stops(party)]
        found += [
            held_for_others(holding.owner, holding.via)
            for holding in holdings
            if holding.via and not self._names_trust(holding)
        ]
        found = that_matter(found, holdings, subject)
        return Ownership(
            parties=tuple(
                _party(party, [self._parties[it] for it in self._twins[party]]) for party in parties
            ),
            holdings=tuple(holdings),
            gaps=tuple(stop for stop in found if isinstance(stop, Gap)),
            ends=tuple(stop for stop in found if isinstance(stop, End)),
        )

    def _holdings_of(self, company: str) -> list[Holding]:
        holdings = self._holdings[company]
        if _type(self._parties[company]) != "arrangement":
            return holdings
        # An arrangement is no legal person: each of its holders holds jointly what it holds.
        return holdings + [
            Holding(owner=owner, owned=company, interest="control", control="influence", role="joint holder")
            for owner in dict.fromkeys(it.owner for it in holdings if it.interest != "control")
        ]

    def _names_trust(self, held: Holding) -> bool:
        """Whether the trust for which it is held is in the file too, where it is judged in its turn."""
        fellows = (holding.owner for holding in self._holdings[held.owned])
        return any(
            (role.owner, role.role) == (held.owner, "trustee")
            for fellow in fellows
            if _entity_kind(self._parties[fellow]) == "trust"
            for role in self._holdings.get(fellow, ())
        )

    def _is_closed(self, party: str) -> bool:
        twins = [self._records[twin] for twin in self._twins[party]]
        dates = [it.details.dissolution_date for it in twins if isinstance(it.details, BodsEntity)]
        return all(twin.closed for twin in twins) or any(day and day <= now() for day in dates)

    def _stops(self, party: str) -> Iterator[Gap | End]:
        details = self._parties[party]
        if self._is_closed(party):
            yield gap(party, "dissolved", "Its record is closed, so the chain of ownership is broken here.")
        elif _type(details) in _HIDDEN:
            yield gap(party, "undisclosed", "The file withholds or does not know this owner's identity.")
        elif isinstance(details, BodsEntity):
            yield from self._statements[party]
            twins = [self._parties[twin] for twin in self._twins[party]]
            if any(isinstance(it, BodsEntity) and it.public_listing.has_public_listing for it in twins):
                yield End(party=party, cause="listed", reason="Its shares are publicly listed.")
            elif _type(details) in ("state", "stateBody"):
                yield End(party=party, cause="state", reason="It is a state or a state body.")
            elif _entity_kind(details) in ("trust", "foundation"):
                yield from self._unnamed_roles(party, _entity_kind(details))
            elif not self._statements[party] and all(it.is_accounting_link for it in self._holdings[party]):
                yield gap(party, "no_data", "The file names no current owner of it.")

    def _unnamed_roles(self, party: str, entity_kind: EntityKind | None) -> Iterator[Gap]:
        roles = {holding.role for holding in self._holdings[party] if holding.role}
        has_ended = any(isinstance(statement, End) for statement in self._statements[party])
        is_private = entity_kind == "trust" and party in self._unverified
        if is_private or kind(entity_kind).lacking(roles, "no_owners" if has_ended else None):
            reason = f"It is a {entity_kind}; only its deed shows all of its parties."
            yield Gap(party=party, cause="arrangement", reason=reason, ask_for=kind(entity_kind).document)


def _entity_kind(details: BodsEntity | BodsPerson) -> EntityKind | None:
    if isinstance(details, BodsPerson):
        return None
    if details.entity_type.type in ("state", "stateBody"):
        return "public_body"
    stated = read_kind(details.entity_type.subtype) or read_kind(details.entity_type.details)
    return None if stated == "company" else stated


def _join(parties: dict[str, BodsEntity | BodsPerson], preferred: list[str]) -> dict[str, list[str]]:
    """Records that share an identifier are one party, known by the first of their ids."""
    links = [
        (key, repr((type(details), issued.scheme or issued.scheme_name, issued.id.upper().lstrip("0"))))
        for key, details in parties.items()
        for issued in details.identifiers
        # Placeholders such as "n/a" and "000000" identify nobody.
        if (issued.scheme or issued.scheme_name) and any(digit in issued.id for digit in "123456789")
    ]
    edges = adjacency([*links, *((identifier, key) for key, identifier in links)])
    seen: set[str] = set()
    return {
        key: [twin for twin in reachable(edges, [key], seen) if twin in parties]
        for key in (*preferred, *parties)
        if key not in seen
    }


def _type(details: BodsEntity | BodsPerson) -> str:
    return details.person_type if isinstance(details, BodsPerson) else details.entity_type.type


def _party(party: str, twins: list[BodsEntity | BodsPerson]) -> Party:
    name, *others = dict.fromkeys(name for twin in twins for name in _names(twin) if name) or [
        "Unnamed party"
    ]
    if isinstance(first := twins[0], BodsPerson):
        return Party(
            id=party, name=name, other_names=tuple(others), kind="person", birth_date=first.birth_date
        )
    identifiers = [identifier for twin in twins for identifier in twin.identifiers if identifier.id]
    jurisdiction = first.jurisdiction or first.incorporated_in_jurisdiction
    return Party(
        id=party,
        name=name,
        other_names=tuple(others),
        kind="company" if _type(first) in _COMPANIES else "other",
        number=next((it.id for it in identifiers if it.scheme != "XI-LEI"), None),
        lei=next((it.id for it in identifiers if it.scheme == "XI-LEI"), None),
        country=jurisdiction.code if jurisdiction else None,
        entity_kind=_entity_kind(first),
    )


def _names(details: BodsEntity | BodsPerson) -> list[str]:
    if isinstance(details, BodsEntity):
        return [details.name, *details.alternate_names]
    return [name.full_name for name in sorted(details.names, key=lambda name: name.type != "legal")]


def _unspecified(company: str, owner: Unspecified) -> Gap | End:
    description = owner.description.rstrip(".") or "The file gives a reason in place of an owner"
    said = f"{description} ({owner.reason})."
    if owner.reason == "noBeneficialOwners":
        return End(party=company, cause="no_owner", reason=said)
    if owner.reason == "subjectExemptFromDisclosure":
        return End(party=company, cause="listed", reason=said)
    return gap(company, "undisclosed", said)
