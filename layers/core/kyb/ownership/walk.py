"""The walk upward from the company: a pure function of what the registers have answered so far."""

from collections import deque
from collections.abc import Iterable

from kyb.domain.answer import Missing
from kyb.domain.company import Company, Officers
from kyb.domain.ownership import SUBJECT, End, Gap, Holding, holders_by_company
from kyb.domain.party import Interest, Officer, Owner, OwnerAnswers, Owners, Party
from kyb.domain.report import Reason
from kyb.domain.request import Request
from kyb.domain.value import Value
from kyb.ownership import stops
from kyb.ownership.declarations import declared_holding, declared_parties, settle
from kyb.ownership.gaps import gap, that_matter
from kyb.ownership.graph import adjacency, reachable
from kyb.ownership.officers import as_on_register, unregistered_directors, with_shared_ids
from kyb.ownership.roster import Roster
from kyb.ownership.visit import Visit, can_look_up, confirms, look_up, names_of

__all__ = ["MAX_DEPTH", "MAX_PARTIES", "Visit", "Walk", "look_up", "walk"]

MAX_DEPTH = 10
MAX_PARTIES = 200


class Walk(Value):
    parties: tuple[Party, ...]
    """Everyone to be screened: the company itself first, its owners, and all declared people."""
    officers: tuple[Officer, ...]
    """An officer who is also one of the `parties` has that party's id."""
    holdings: tuple[Holding, ...]
    gaps: tuple[Gap, ...]
    ends: tuple[End, ...]
    pending: tuple[Party, ...]
    """Corporate owners that are still to be looked up. Until then, each is an outage gap."""
    flagged_as_sanctioned: tuple[str, ...]
    reasons: tuple[Reason, ...]
    """What the registers' statements and the customer's declaration give cause for."""
    notes: tuple[str, ...]
    source_url: str | None


def walk(
    request: Request,
    company: Company | None,
    direct: OwnerAnswers | None,
    visits: Iterable[Visit],
    officers: Officers | Missing | None = None,
) -> Walk:
    """The officers have no bearing on what is `pending`."""
    walker = _Walker(visits, officers if isinstance(officers, Officers) else None)
    walker.roster.add(_subject(request, company))
    if direct:
        walker.read_answers(SUBJECT, direct)
    elif company:
        walker.stop(gap(SUBJECT, "outage", "The lookup of its owners did not finish."))
    else:
        walker.stop(gap(SUBJECT, "not_found", "It was not identified, so its owners were not looked up."))
    walker.climb()
    walker.declare(request)
    return walker.finish(stops.register_answer(direct) if direct else None)


def _subject(request: Request, company: Company | None) -> Party:
    known = company or request
    names = dict.fromkeys((*(names_of(company) if company else ()), request.name, *request.trading_names))
    return Party(
        id=SUBJECT,
        name=known.name,
        kind="company",
        number=known.number,
        country=known.country,
        lei=known.lei,
        other_names=tuple(name for name in names if name.casefold() != known.name.casefold()),
    )


class _Walker:
    def __init__(self, visits: Iterable[Visit], officers: Officers | None) -> None:
        self.roster = Roster()
        self._board = officers
        self._officers = officers.officers if officers else ()
        self._visits = {visit.party: visit for visit in visits}
        self._depth = {SUBJECT: 0}
        self._queue: deque[str] = deque()
        self._holdings: list[Holding] = []
        self._stops: list[Gap | End] = []
        self._pending: list[Party] = []
        self._flagged: list[str] = []
        self._reasons: list[Reason] = []
        self._notes: list[str] = []

    def stop(self, stop: Gap | End | None) -> None:
        if stop:
            self._stops.append(stop)

    def climb(self) -> None:
        while self._queue:
            party = self.roster.parties[self._queue.popleft()]
            if not can_look_up(party):
                self.stop(stops.without_identifier(party))
            elif self._depth[party.id] >= MAX_DEPTH:
                self.stop(gap(party.id, "bound", f"The walk stops {MAX_DEPTH} layers above the company."))
            elif visit := self._visits.get(party.id):
                self.stop(stops.at_record(party, visit))
                if visit.owners:
                    self._reasons += stops.insolvency(party, visit)
                    self.read_answers(party.id, visit.owners)
            else:
                self._pending.append(party)
                self.stop(gap(party.id, "outage", "The lookup of its owners did not finish."))

    def read_answers(self, company: str, answers: OwnerAnswers) -> None:
        self._stops += stops.at_answers(company, answers)
        register = stops.register_answer(answers)
        name = self.roster.parties[company].name
        for answer in answers.answers:
            if isinstance(answer, Missing):
                if register and answer.status == "unavailable" and not stops.is_official(answer.source):
                    self._notes.append(f"{name}: {answer.detail}")
            elif answer is register or not answer.discloses_people:
                for owner in answer.owners:
                    # Beside a register's answer, an accounting parent is only there to be screened.
                    self._read_owner(company, owner, answer, follow=register is None or answer is register)
        if register:
            self._reasons += stops.non_compliance(name, register)

    def _read_owner(self, company: str, owner: Owner, answer: Owners, *, follow: bool) -> None:
        known = None if owner.protected else self.roster.find(owner.party)
        if known is None and len(self.roster.parties) >= MAX_PARTIES:
            self.stop(gap(company, "bound", f"The walk stops at {MAX_PARTIES} parties."))
            return
        party = self._admit(owner.party, known)
        # A register may list one owner twice.
        earlier = [
            holding for holding in self._holdings if (holding.owner, holding.owned) == (party, company)
        ]
        self._holdings += [it for it in _holdings(party, company, owner, answer) if it not in earlier]
        self.stop(stops.at_owner(party, owner))
        if owner.flagged_as_sanctioned:
            self._flagged.append(party)
        if follow and not owner.protected:
            self._follow(party, company)

    def _admit(self, mention: Party, known: str | None) -> str:
        """A later mention adds only its names: a declared birth date must not discount an owner's hit."""
        party = known or self.roster.add(mention)
        self.roster.add_names(party, (mention.name, *mention.other_names))
        record = self._visits[party].record if party in self._visits else None
        if isinstance(record, Company) and confirms(record, self.roster.parties[party]):
            self.roster.add_names(party, names_of(record))
            self.roster.add_lei(party, record.lei)
        return party

    def _follow(self, party: str, company: str) -> None:
        if party not in self._depth and self.roster.parties[party].kind != "person":
            self._depth[party] = self._depth.get(company, 0) + 1
            self._queue.append(party)

    def declare(self, request: Request) -> None:
        companies = {request.name.casefold(): SUBJECT}
        declared = declared_parties(request)
        if self._board:
            self._reasons += unregistered_directors(declared, self._board)
        for entry, as_declared in declared:
            mention = as_on_register(entry, as_declared, self._officers)
            name, company = entry.name.casefold(), companies.get((entry.owns or "").casefold(), SUBJECT)
            filed = [holding for holding in self._holdings if holding.basis == "register"]
            candidates = [
                *reachable(adjacency((it.owned, it.owner) for it in filed), [company])[1:],
                *(it for it in (companies.get(name), mention.id) if it in self.roster.parties),
            ]
            party = self._admit(mention, self.roster.find(mention, candidates))
            if entry.kind == "company":
                companies.setdefault(name, party)
            restated = party in reachable(holders_by_company(filed), [company])[1:]
            if holding := declared_holding(entry, party, company, restated=restated):
                self._holdings.append(holding)
                self._follow(party, company)
                self.climb()

    def finish(self, register: Owners | None) -> Walk:
        found = that_matter(self._stops, self._holdings, SUBJECT)
        names = {party.id: party.name for party in self.roster.parties.values()}
        holdings, found, differences = settle(self._holdings, found, names)
        return Walk(
            parties=tuple(self.roster.parties.values()),
            officers=with_shared_ids(
                self._officers, self.roster, holders_by_company(holdings).get(SUBJECT, ())
            ),
            holdings=tuple(holdings),
            gaps=tuple(stop for stop in found if isinstance(stop, Gap)),
            ends=tuple(stop for stop in found if isinstance(stop, End)),
            pending=tuple(self._pending),
            flagged_as_sanctioned=tuple(dict.fromkeys(self._flagged)),
            reasons=(*self._reasons, *differences),
            notes=tuple(self._notes),
            source_url=register.provenance.url if register else None,
        )


def _holdings(party: str, company: str, owner: Owner, answer: Owners) -> list[Holding]:
    return [
        Holding(
            **interest.model_dump(),
            owner=party,
            owned=company,
            source_url=answer.provenance.url,
            directness="either" if owner.ultimate or interest.min_pct != interest.max_pct else "direct",
        )
        for interest in owner.interests or [Interest(interest="shares")]
    ]
