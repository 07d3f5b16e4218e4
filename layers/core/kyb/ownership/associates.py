"""Control does not run through shareholders alone: who else stands behind the company, or lately did."""

from collections import deque
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from kyb.domain.identity.people import is_personal
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Officers
from kyb.domain.run.ownership import SUBJECT, Associate, Gap, Holding, holders_by_company
from kyb.domain.run.party import Officer, OwnerAnswers, Owners, Party, party_id
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.ownership import stops
from kyb.ownership.control import by_majority, grow
from kyb.ownership.gaps import gap
from kyb.ownership.graph import reachable
from kyb.ownership.roster import Roster, compatible
from kyb.ownership.stakes import Reading
from kyb.ownership.visit import MAX_DEPTH, Visit, can_look_up

LOOK_BACK = timedelta(days=731)
MAX_ASSOCIATES = 1000
MAX_LOOKUPS = 20


class Filed(NamedTuple):
    """What the registers hold on one company of the chain of owners."""

    company: Party
    depth: int
    owners: OwnerAnswers | None
    officers: Officers | Missing | None


class _Lead(NamedTuple):
    """A company that directs another, or that stands behind one that does."""

    company: Party
    depth: int
    runs_subject: bool
    filed_in: str | None = None

    def above(self, party: Party) -> "_Lead":
        return _Lead(party, self.depth + 1, self.runs_subject, self.company.country)


class Associates:
    """Finds the officers of controlling parents, who is behind a corporate officer, and former parties."""

    def __init__(self, roster: Roster, visits: Mapping[str, Visit]) -> None:
        self.found: list[Associate] = []
        self.pending: list[Party] = []
        self.reasons: list[Reason] = []
        self.notes: list[str] = []
        self._roster, self._visits = roster, visits
        self._leads: deque[_Lead] = deque()
        self._followed: set[str] = set()

    def search(self, chain: Sequence[Filed], holdings: Sequence[Holding]) -> None:
        most = Reading(holdings, upper=True)
        for filed in chain:
            is_subject = filed.company.id == SUBJECT
            self._add_former(filed.company, _register(filed.owners))
            if is_subject or SUBJECT in grow(most, [filed.company.id], by_majority, SUBJECT).members:
                self._read_board(_Lead(filed.company, filed.depth, is_subject), filed.officers)
        in_chain = {filed.company.id: filed for filed in chain}
        owners = set(reachable(holders_by_company(holdings), [SUBJECT]))
        while self._leads:
            lead = self._leads.popleft()
            if lead.company.id in self._followed or lead.company.id == SUBJECT:
                continue
            self._followed.add(lead.company.id)
            if owner := in_chain.get(lead.company.id):
                self._read_board(lead, owner.officers)
            # Where the chain of owners stops at it, that gap already says so.
            elif lead.company.id not in owners:
                self._follow(lead)
        self.found = list(dict.fromkeys(self.found))
        if len(self.found) > MAX_ASSOCIATES:
            message = f"Only {MAX_ASSOCIATES} of {len(self.found)} connected people were screened."
            self._report(Code.limit_reached, about("associates", len(self.found)), message)
            del self.found[MAX_ASSOCIATES:]

    def _follow(self, lead: _Lead) -> None:
        company, visit = lead.company, self._visits.get(lead.company.id)
        if not can_look_up(company, lead.filed_in):
            self._stop(lead, stops.without_identifier(company))
        elif lead.depth >= MAX_DEPTH or len(self._followed) > MAX_LOOKUPS:
            self._stop(lead, gap(company.id, "bound", "The search for controllers stops here."))
        elif visit is None:
            self.pending.append(company)
            self._stop(lead, stops.unfinished(company.id))
        elif doubt := stops.at_record(company, visit):
            self._stop(lead, doubt)
        elif visit.owners and not isinstance(visit.record, Missing):
            self._add_names(company, visit.record.names)
            self._read_owners(lead, visit.owners)
            self._read_board(lead, visit.officers)

    def _read_owners(self, lead: _Lead, answers: OwnerAnswers) -> None:
        for stop in stops.at_answers(lead.company.id, answers):
            self._stop(lead, stop if isinstance(stop, Gap) else None)
        register = _register(answers)
        self._add_former(lead.company, register)
        for owner in map(stops.as_what_it_is, register.owners if register else ()):
            self._stop(lead, stops.at_owner(lead.company.id, owner))
            if owner.protected:
                continue
            party = self._add(owner.party, lead.company, role="owner")
            if owner.flagged_as_sanctioned:
                self.reasons.append(stops.flagged(party.id, party.name))
            if party.kind != "person" and not owner.public_body and not (register and register.exemption):
                self._leads.append(lead.above(party))

    def _read_board(self, lead: _Lead, board: Officers | Missing | None) -> None:
        company = lead.company
        is_subject = company.id == SUBJECT
        if not is_subject:
            self._report_unread(company, board)
        if not isinstance(board, Officers):
            return
        self._add_former(company, board)
        for officer in board.officers:
            party = self._seat(officer) if is_subject else self._add(officer, company, role=officer.role)
            if _is_corporate_director(officer):
                self._leads.append(lead.above(party))

    def _report_unread(self, company: Party, board: Officers | Missing | None) -> None:
        failure = board.failure if isinstance(board, Officers) else board
        if failure and failure.status == "unavailable":
            message = f"The officers of {company.name} were not read. {failure.detail}"
            self._report(Code.source_unavailable, f"{company.id} officers", message)
        elif isinstance(board, Officers) and board.cut_short:
            message = f"The register lists more officers of {company.name} than were read."
            self._report(Code.limit_reached, f"{company.id} officers", message, board.provenance.url)
        elif not (isinstance(board, Officers) and board.complete):
            self.notes.append(f"Not every officer of {company.name} is on record by name.")

    def _add_former(self, company: Party, answer: Owners | Officers | None) -> None:
        if answer is None:
            return
        since = (answer.provenance.retrieved_at - LOOK_BACK).date()
        for party in answer.former:
            if party.left_on is None or party.left_on >= since:
                self._add(party, company, role=party.role, former=True)

    def _add(self, mention: Party, company: Party, *, role: str, former: bool = False) -> Party:
        party = self._seat(mention)
        details = dict(party) | {"role": role, "company": company.name, "former": former}
        self.found.append(Associate(**details))
        return party

    def _add_names(self, company: Party, names: Sequence[str]) -> None:
        """A corporate officer may have been filed under a name that it has since dropped."""
        if others := [name for name in names if name.casefold() != company.name.casefold()]:
            renamed = company.model_copy(update={"name": others[0], "other_names": tuple(others[1:])})
            self._add(renamed, company, role="other name")

    def _seat(self, mention: Party) -> Party:
        """With the id that it has as an owner. A stranger filed under a known number gets one of its own."""
        own_id = self._roster.find(mention)
        if own_id is None:
            holder = self._roster.parties.get(mention.id)
            is_stranger = holder is not None and not compatible(holder, mention)
            own_id = party_id(mention.id, mention.name) if is_stranger else mention.id
        return mention.model_copy(update={"id": own_id})

    def _stop(self, lead: _Lead, stop: Gap | None) -> None:
        if stop is None:
            return
        message = f"It is not known who controls {lead.company.name}. {stop.reason}"
        if stop.cause == "outage":
            self._report(Code.source_unavailable, f"{lead.company.id} controllers", message)
        elif lead.runs_subject:
            self._report(Code.controller_unknown, f"{lead.company.id} {stop.cause}", message)
        elif stop.cause == "bound":
            self._report(Code.limit_reached, f"{lead.company.id} controllers", message)
        else:
            self.notes.append(message)

    def _report(self, code: Code, about: str, message: str, url: str | None = None) -> None:
        is_outage = code == Code.source_unavailable
        self.reasons.append(
            Reason(code=code, about=about, message=message, source_url=url, retryable=is_outage)
        )


def _register(answers: OwnerAnswers | None) -> Owners | None:
    return stops.register_answer(answers) if answers else None


def _is_corporate_director(officer: Officer) -> bool:
    """A company secretary or a liquidator serves hundreds of companies, and controls none."""
    is_corporate = officer.kind == "company" or not is_personal(officer.name)
    return is_corporate and officer.capacity in (None, "director", "member")
