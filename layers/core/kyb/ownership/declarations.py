"""Joins the people whom the customer declared to those whom the registers name."""

from collections.abc import Sequence

from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.verification import Verification
from kyb.domain.identity.people import is_personal, same_person_name
from kyb.domain.run.company import Officers
from kyb.domain.run.ownership import SUBJECT, Holding, holders_by_company
from kyb.domain.run.party import Party, party_id
from kyb.domain.run.report import Reason
from kyb.domain.run.request import DeclaredParty, Request
from kyb.ownership.climb import Climb
from kyb.ownership.graph import adjacency, reachable
from kyb.ownership.officers import as_on_register
from kyb.ownership.roster import is_declared_as


class Declaration:
    def __init__(self, request: Request, verification: Verification | None) -> None:
        self.people = _in_order(request)
        self.verification = verification if verification and verification.covers(request.people) else None
        self.reasons: list[Reason] = []
        self.misdated: list[str] = []
        self._companies = {request.name.casefold(): SUBJECT}

    def join(self, climb: Climb, board: Officers | None) -> None:
        officers = board.officers if board else ()
        for entry, declared in self.people:
            company = self._companies.get((entry.owns or "").casefold(), SUBJECT)
            filed = [holding for holding in climb.holdings if holding.basis == "register"]
            above = reachable(adjacency((it.owned, it.owner) for it in filed), [company])[1:]
            owners = [climb.roster.parties[party] for party in above]
            namesake = self._misdated_namesake(declared, [*owners, *officers])
            if namesake:
                # The declared date is screened too, as either may be the true one.
                climb.admit(declared, climb.roster.find(declared))
            mention = as_on_register(entry, _dated_as(namesake, declared), officers)
            party = climb.admit(mention, self._find(mention, entry, climb, owners))
            if entry.kind == "company":
                self._companies.setdefault(entry.name.casefold(), party)
            if board and not namesake:
                self._check_office(entry, declared, board)
            if is_owner(entry):
                restated = party in reachable(holders_by_company(filed), [company])[1:]
                climb.holdings.append(self._holding(entry, party, company, restated=restated))
                climb.follow(party, company)
                climb.onward()

    def _find(
        self, mention: Party, entry: DeclaredParty, climb: Climb, owners: Sequence[Party]
    ) -> str | None:
        earlier = (self._companies.get(entry.name.casefold()), mention.id)
        expected = [*(owner.id for owner in owners), *(it for it in earlier if it in climb.roster.parties)]
        if known := climb.roster.find(mention, expected):
            return known
        informally = [owner.id for owner in owners if is_declared_as(owner, mention)]
        return informally[0] if len(informally) == 1 else None

    def _misdated_namesake(self, declared: Party, registered: Sequence[Party]) -> Party | None:
        """The one person on the register who has this name, if only the birth date tells them apart."""
        if declared.kind != "person" or any(is_declared_as(party, declared) for party in registered):
            return None
        namesakes = {
            party.birth_date: party
            for party in registered
            if party.kind == "person"
            and same_person_name(party.name, declared.name)
            # A parent of the same name may have been declared as well.
            and not any(is_declared_as(party, other) for _, other in self.people)
        }
        if len(namesakes) != 1:
            return None
        [namesake] = namesakes.values()
        message = (
            f"{declared.name} is declared with the birth date {declared.birth_date}, "
            f"but the register has {namesake.birth_date}."
        )
        self.reasons.append(Reason(code="ownership_discrepancy", message=message))
        self.misdated.append(declared.name)
        return namesake

    def _check_office(self, entry: DeclaredParty, declared: Party, board: Officers) -> None:
        directs = "director" in entry.roles and not entry.owns
        if directs and board.complete and not any(is_declared_as(it, declared) for it in board.officers):
            message = f"{entry.name} is declared as a director, but is not a current officer."
            self.reasons.append(
                Reason(code="ownership_discrepancy", message=message, source_url=board.provenance.url)
            )

    def _holding(self, entry: DeclaredParty, party: str, company: str, *, restated: bool) -> Holding:
        return Holding(
            owner=party,
            owned=company,
            interest="shares",
            basis="verified" if self.verification else "declared",
            min_pct=entry.pct,
            max_pct=entry.pct,
            restated=restated,
        )


def _in_order(request: Request) -> list[tuple[DeclaredParty, Party]]:
    """Each company before its owners. Entries with the same details are one party, with one id."""

    def owned(entry: DeclaredParty) -> str:
        return (entry.owns or request.name).casefold()

    owners = adjacency((owned(entry), entry.name.casefold()) for entry in request.people)
    top_down = list(reversed(reachable(owners, [request.name.casefold(), *owners])))
    entries = sorted(request.people, key=lambda entry: -top_down.index(owned(entry)))
    return [(entry, as_party(entry)) for entry in entries]


def as_party(entry: DeclaredParty) -> Party:
    own_id = party_id("declared", entry.kind, entry.name.casefold(), entry.birth_date, entry.number)
    party = Party(id=own_id, **entry.model_dump(include=set(Party.model_fields)))
    # `person` is the default kind, and a company that is left with it must not end a branch.
    if party.kind == "person" and not is_personal(party.name):
        return party.model_copy(update={"kind": "company"})
    return party


def _dated_as(namesake: Party | None, declared: Party) -> Party:
    if namesake is None:
        return declared
    return declared.model_copy(update={"id": namesake.id, "birth_date": namesake.birth_date})
