"""Reads the roles in a company, and its place in a group."""

from collections.abc import Iterator

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Capacity, FormerParty, Interest, Owner, Owners, Party, party_id
from kyb.sources.fields import Row, as_date, departed, gone, in_office
from kyb.sources.shares import WHOLE, as_percentage, shares, unidentified

_OUTSIDE_ROLES = ("REVI", "REGN")
"""Auditors and accountants neither run nor represent the company."""
_CAPACITIES: dict[str, Capacity] = {
    "BOBE": "receiver",
    **dict.fromkeys(("VARA", "OBS", "KONT", "SIGN", "SIFE", "SIHV", "PROK", "POFE", "POHV"), "auxiliary"),
}
_OWNING_ROLES = {"INNH": shares(WHOLE), "DTSO": shares(None), "DTPR": shares(None)}
"""A sole proprietor, and partners, whose stated fractions are of liability and not of capital."""
_CONTROLLING_LINKS = ("KDAT", "KMOR")


def _has_left(role: Row) -> bool:
    return bool(role.get("avregistrert") or role.get("fratraadt"))


def _current_roles(body: Row) -> list[Row]:
    return [role for group in body["rollegrupper"] for role in group["roller"] if not _has_left(role)]


def _former(body: Row) -> Iterator[FormerParty]:
    """They left no later than their group of roles last changed."""
    for group in body["rollegrupper"]:
        for role in filter(_has_left, group["roller"]):
            if role["type"]["kode"] not in _OUTSIDE_ROLES:
                yield departed(_holder(role), role["type"]["beskrivelse"], as_date(group.get("sistEndret")))


def _holder(role: Row) -> Party:
    if person := role.get("person"):
        name = " ".join(filter(None, map(person["navn"].get, ("fornavn", "mellomnavn", "etternavn"))))
        born = person.get("fodselsdato")
        return Party(id=party_id("NO", name, born), name=name, kind="person", birth_date=born)
    if trustee := role.get("bostyrer"):
        name = trustee["navn"].removeprefix("Adv. ")
        return Party(id=party_id("NO", name), name=name, kind="person")
    return _organisation(role["enhet"])


def _organisation(unit: Row) -> Party:
    number, name = unit["organisasjonsnummer"], unit["navn"]
    # In a role, a name comes as a list of lines.
    name = name if isinstance(name, str) else " ".join(name)
    return Party(id=party_id("NO", number), name=name, kind="company", number=number, country="NO")


def officers(body: Row, number: str, provenance: Provenance) -> Officers:
    serving = tuple(
        in_office(
            _holder(role), role["type"]["beskrivelse"], _CAPACITIES.get(role["type"]["kode"], "director")
        )
        for role in _current_roles(body)
        if role["type"]["kode"] not in _OUTSIDE_ROLES
    )
    return Officers(
        officers=serving, former=gone(_former(body), serving), complete=bool(serving), provenance=provenance
    )


def partners(body: Row, number: str, provenance: Provenance) -> Owners:
    roles = [role for role in _current_roles(body) if role["type"]["kode"] in _OWNING_ROLES]
    owners = tuple(
        Owner(party=_holder(role), interests=(_OWNING_ROLES[role["type"]["kode"]],)) for role in roles
    )
    has_died = any(role.get("person", {}).get("erDoed") for role in roles)
    statements = (unidentified("an owner has died, and no heir is on record"),) if has_died else ()
    return Owners(owners=owners, statements=statements, provenance=provenance)


def parents(top: Row, number: str, provenance: Provenance) -> Owners:
    """The reply is the whole group, in which a company stands once under each of its parents."""
    if "organisasjonsnummer" not in top:
        raise ValueError("no group")
    owners = {
        parent["organisasjonsnummer"]: Owner(party=_organisation(parent), interests=(_stake(child),))
        for parent, child in _links(top)
        if child["organisasjonsnummer"] == number
    }
    return Owners(owners=tuple(owners.values()), discloses_people=False, provenance=provenance)


def _links(parent: Row) -> Iterator[tuple[Row, Row]]:
    for child in parent.get("children") or ():
        yield parent, child
        yield from _links(child)


def _stake(child: Row) -> Interest:
    if pct := as_percentage(child.get("grunnlag")):
        return shares(pct)
    if child["knytningsform"]["kode"] in _CONTROLLING_LINKS:
        return Interest(interest="control", control="direct_parent")
    return shares(None)
