"""Joins the people whom the customer declared to those whom the registers name."""

from collections.abc import Sequence
from typing import Literal

from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.verification import Verification
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.identity.people import is_full_name, is_personal, same_person_name
from kyb.domain.run.company import Officers
from kyb.domain.run.kinds import Ending, EntityKind, kind, read_kind, table
from kyb.domain.run.ownership import SUBJECT, Gap, Holding, SeniorManager, holders_by_company, role_holding
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.domain.run.request import DeclaredParty, Request
from kyb.ownership.bodies import directors
from kyb.ownership.chains import WHOLE
from kyb.ownership.claims import Claim
from kyb.ownership.climb import Climb
from kyb.ownership.graph import adjacency, reachable
from kyb.ownership.officers import as_on_register
from kyb.ownership.roster import is_declared_as

_IN_NO_REGISTER_OF_OWNERS = ("trust", "cooperative", "public_body")
_FORMS_OF_MANY_COUNTRIES = {"ltd", "llc", "llp", "lp", "inc", "corp", "co", "sa", "sarl", "srl", "jsc", "nv"}


class Declaration:
    def __init__(self, request: Request, verification: Verification | None) -> None:
        self.people = _in_order(request)
        self.verification = verification if verification and verification.covers(request) else None
        self.reasons: list[Reason] = []
        self.gaps: list[Gap] = []
        """What the declaration itself leaves open, so that no verification fills it."""
        self.misdated: list[str] = []
        self.claims: dict[str, Claim] = {}
        self.parties: set[str] = set()
        self.managers: list[SeniorManager] = []
        """The people who are said to run the company, or to run an organisation that does."""
        self._request = request
        self._basis: Literal["declared", "verified"] = "verified" if self.verification else "declared"
        self._run_by = {SUBJECT}
        self._companies = {request.name.casefold(): SUBJECT}

    def join(self, climb: Climb, board: Officers | None) -> None:
        officers = board.officers if board else ()
        self._claim(climb, SUBJECT, self._request.name, self._request.entity_kind, self._request.ends)
        for entry, declared in self.people:
            company = self._companies.get((entry.owns or "").casefold(), SUBJECT)
            filed = [holding for holding in climb.holdings if holding.basis == "register"]
            above = reachable(adjacency((it.owned, it.owner) for it in filed), [company])[1:]
            owners = [climb.roster.parties[party] for party in above]
            namesake = self._misdated_namesake(declared, [*owners, *officers])
            if namesake:
                # The declared date is screened too, as either may be the true one.
                climb.admit(declared, climb.roster.find(declared))
            dated = namesake.model_dump(include={"id", "birth_date"}) if namesake else {}
            mention = as_on_register(entry, declared.model_copy(update=dated), officers)
            party = climb.admit(mention, self._find(mention, entry, climb, owners))
            if entry.kind == "company":
                self._companies.setdefault(entry.name.casefold(), party)
            self.parties.add(party)
            if entry.joint_holding:
                self.claims[company].joint_holdings[party] = entry.joint_holding.casefold()
            if board and not namesake:
                self._check_office(entry, declared, board)
            if holdings := self._holdings(entry, party, self.claims[company]):
                restated = party in reachable(holders_by_company(filed), [company])[1:]
                climb.holdings += [
                    it.model_copy(update={"basis": self._basis, "restated": restated and not it.role})
                    for it in holdings
                ]
                climb.follow(party, company)
                climb.onward()
            if declared.kind != "person":
                self._claim(climb, party, entry.name, entry.entity_kind, entry.ends)
            parties = climb.roster.parties
            parties[party] = _at_home(parties[party], parties[company])
            self._check_details(entry, parties[party], self.claims[company])
            self._note_roles(
                entry, climb.roster.parties[party], self.claims[company], is_traced=bool(holdings)
            )
        for on_record in climb.chain:
            if on_record.company.id in self.claims and directors(on_record.officers):
                self.claims[on_record.company.id].roles.add("director")

    def _claim(
        self, climb: Climb, party: str, name: str, stated: EntityKind | None, ends: Ending | None
    ) -> None:
        declared = stated if stated not in (None, "company") else self._implied_kind(name)
        record = climb.records.get(party)
        is_company = record is not None and read_kind(record.legal_form) == "company"
        # Where no register says so, a name that ends in Ltd or GmbH does.
        is_company |= declared == "sole_trader" and _is_named_as_company(name)
        if not is_company or kind(declared).may_be_a_company:
            climb.roster.add_kind(party, declared)
        elif declared == stated:
            message = f"{name} is declared as a {kind(declared).title.lower()}, but is a company."
            self._discrepancy(about(party, declared), message)
        claim = self.claims.setdefault(party, Claim(party, None, None, bool(self.verification)))
        claim.entity_kind = climb.roster.parties[party].entity_kind
        claim.stated = claim.stated or ends
        claim.is_kind_declared |= declared is not None

    def _implied_kind(self, name: str) -> EntityKind | None:
        """Whatever has a settlor and no owner is a trust, though nobody said so."""
        roles = {
            role
            for entry, _ in self.people
            if (entry.owns or self._request.name).casefold() == name.casefold()
            for role in entry.roles
        }
        implied = (it for it, row in table().kinds.items() if row.implied_by in roles)
        return next((it for it in implied if kind(it).has_shares or "owner" not in roles), None)

    def _holdings(self, entry: DeclaredParty, party: str, body: Claim) -> list[Holding]:
        roles = [role for role in dict.fromkeys(entry.roles) if role in body.kind.owning_roles]
        holdings = [role_holding(party, body.party, role) for role in roles]
        if is_owner(entry) or (roles and self._has_only_general_partners(entry, body)):
            pct = entry.pct or (WHOLE if body.entity_kind == "sole_trader" else None)
            holdings.append(
                Holding(owner=party, owned=body.party, interest="shares", min_pct=pct, max_pct=pct)
            )
        return holdings

    def _has_only_general_partners(self, entry: DeclaredParty, body: Claim) -> bool:
        """They then share in all of it. A lone one must have a limited partner, who is still to be named."""
        fellows = [other for other, _ in self.people if other.owns == entry.owns]
        partners = [other for other in fellows if "general_partner" in other.roles]
        return body.entity_kind == "partnership" and len(partners) > 1 and not any(map(is_owner, fellows))

    def _note_roles(self, entry: DeclaredParty, party: Party, body: Claim, *, is_traced: bool) -> None:
        roles = (*entry.roles, *(["owner"] if is_owner(entry) else []))
        if party.kind == "person" or is_traced:
            body.roles.update(roles)
        running = [role for role in body.kind.managers if role in roles]
        if running and body.party in self._run_by:
            if party.kind == "person":
                title = table().roles[running[0]]
                self.managers.append(
                    SeniorManager(party=party.id, name=party.name, role=title, basis=self._basis)
                )
            else:
                self._run_by.add(party.id)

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
        self._discrepancy(about(declared.id, namesake.birth_date), message)
        self.misdated.append(declared.name)
        return namesake

    def _check_details(self, entry: DeclaredParty, party: Party, body: Claim) -> None:
        if not party.is_declared or not (entry.roles or is_owner(entry)):
            return
        if party.kind == "person" and not is_full_name(party.name):
            reason = "This is not a full name, so the person cannot be screened."
            self.gaps.append(Gap(party=party.id, cause="undisclosed", reason=reason, ask_for="the full name"))
        elif entry.kind == "company" and not party.country and _needs_country(entry, party, body):
            reason = "Its country is not declared, so its register was not read and its risk is not known."
            self.gaps.append(Gap(party=party.id, reason=reason, ask_for="its country and its number"))

    def _check_office(self, entry: DeclaredParty, declared: Party, board: Officers) -> None:
        directs = "director" in entry.roles and not entry.owns
        if directs and board.complete and not any(is_declared_as(it, declared) for it in board.officers):
            message = f"{entry.name} is declared as a director, but is not a current officer."
            self._discrepancy(f"{declared.id} director", message, board.provenance.url)

    def _discrepancy(self, about: str, message: str, url: str | None = None) -> None:
        self.reasons.append(
            Reason(code=Code.ownership_discrepancy, about=about, message=message, source_url=url)
        )


def _in_order(request: Request) -> list[tuple[DeclaredParty, Party]]:
    """Each company before its owners. Entries with the same details are one party, with one id."""

    def owned(entry: DeclaredParty) -> str:
        return (entry.owns or request.name).casefold()

    owners = adjacency((owned(entry), entry.name.casefold()) for entry in request.people)
    top_down = list(reversed(reachable(owners, [request.name.casefold(), *owners])))
    entries = sorted(request.people, key=lambda entry: -top_down.index(owned(entry)))
    return [(entry, entry.as_party()) for entry in entries]


def _needs_country(entry: DeclaredParty, party: Party, body: Claim) -> bool:
    """A trustee or a general partner is taken to be where the body that it runs is."""
    is_shareholder = is_owner(entry) and set(entry.roles).isdisjoint(body.kind.owning_roles)
    may_be_registered = party.entity_kind not in _IN_NO_REGISTER_OF_OWNERS or _is_named_as_company(entry.name)
    return bool(entry.number) or (is_shareholder and may_be_registered)


def _at_home(holder: Party, held: Party) -> Party:
    """A GmbH that holds a GmbH is taken to be in the same country, unless more is said of it."""
    shared = split_legal_form(holder.name)[1] & split_legal_form(held.name)[1]
    if holder.is_declared and not (holder.country or holder.number) and shared - _FORMS_OF_MANY_COUNTRIES:
        return holder.model_copy(update={"country": held.country})
    return holder


def _is_named_as_company(name: str) -> bool:
    """`Ann Lee and Company` may be one person."""
    last = name.split()[-1]
    return read_kind(last) == "company" and last.casefold() != "company" and not is_personal(name)
