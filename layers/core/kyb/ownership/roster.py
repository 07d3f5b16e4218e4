"""The parties met so far. Two mentions are one party only on more than a name."""

from collections.abc import Iterable

from kyb.domain.identity.country import within
from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.people import birth_dates_fit, same_person_name, similar_person_name
from kyb.domain.run.company import Company
from kyb.domain.run.kinds import EntityKind
from kyb.domain.run.party import Party, party_id
from kyb.ownership.visit import share_a_name


class Roster:
    def __init__(self) -> None:
        self.parties: dict[str, Party] = {}

    def find(self, mention: Party, expected: Iterable[str] = ()) -> str | None:
        """The party with this name and no detail against it, if something more bears it out.

        That is a number, an LEI or a date of birth, or its being `expected` at this place in the graph.
        """
        certain = (party.id for party in self.parties.values() if identified(party, mention))
        return next((it for it in (*certain, *expected) if compatible(self.parties[it], mention)), None)

    def add(self, party: Party) -> str:
        """Namesakes can arrive with one id, so a later one is given another."""
        own_id = party.id
        while own_id in self.parties:
            own_id = party_id(own_id)
        self.parties[own_id] = party.model_copy(update={"id": own_id})
        return own_id

    def add_names(self, known_id: str, names: Iterable[str]) -> None:
        """Every name is kept, since each must be screened."""
        known = self.parties[known_id]
        others = {name.casefold(): name for name in (*known.other_names, *names)}
        others.pop(known.name.casefold(), None)
        self.parties[known_id] = known.model_copy(update={"other_names": tuple(others.values())})

    def add_kind(self, known_id: str, declared: EntityKind | None) -> None:
        """The register's word stands, except that a fund is filed by its form, often as a partnership."""
        known = self.parties[known_id]
        if declared not in (None, "company") and (not known.entity_kind or declared == "fund"):
            self.parties[known_id] = known.model_copy(update={"entity_kind": declared})

    def add_record(self, known_id: str, record: Company) -> None:
        """What a company's own register adds to the mention of it."""
        self.add_names(known_id, record.names)
        known = self.parties[known_id]
        self.parties[known_id] = known.model_copy(
            update={
                "lei": known.lei or record.lei,
                "residence": record.home_country or known.residence,
                "address_country": known.address_country or record.address_country,
                "entity_kind": known.entity_kind or record.entity_kind,
            }
        )


def identified(one: Party, other: Party) -> bool:
    """Both carry a detail that would tell namesakes apart."""
    if one.kind == "person":
        # A year of birth is shared by too many namesakes.
        return all(len(party.birth_date or "") >= len("1970-05") for party in (one, other))
    if one.lei and one.lei == other.lei:
        return True
    return bool(one.number and other.number and one.country and other.country) and not _conflict(one, other)


def compatible(one: Party, other: Party) -> bool:
    """They share a name, and no detail tells them apart."""
    if (one.kind == "person") != (other.kind == "person") or _conflict(one, other):
        return False
    if one.kind == "person":
        return same_person_name(one.name, other.name)
    return share_a_name((one.name, *one.other_names), (other.name, *other.other_names))


def is_declared_as(registered: Party, declared: Party) -> bool:
    """More lenient than `compatible`, as a customer writes a name less formally than a register does."""
    if compatible(registered, declared):
        return True
    if not registered.kind == declared.kind == "person" or _conflict(registered, declared):
        return False
    if identified(registered, declared) and similar_person_name(registered.name, declared.name):
        return True
    return any(same_person_name(name, declared.name) for name in registered.other_names)


def _conflict(one: Party, other: Party) -> bool:
    if one.kind == "person":
        return not birth_dates_fit(one.birth_date, other.birth_date)
    if one.lei and other.lei:
        return one.lei != other.lei
    if one.country and other.country and not within(one.country, other.country):
        return True
    return bool(one.number and other.number and not same_number(one.number, other.number))
