"""The climb from the company through its registered owners, as far as the registers have answered."""

from collections import deque
from collections.abc import Mapping

from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.kinds import kind
from kyb.domain.run.ownership import SUBJECT, End, Gap, Holding, role_holding
from kyb.domain.run.party import Interest, Owner, OwnerAnswers, Party
from kyb.domain.run.report import Reason
from kyb.ownership import stops
from kyb.ownership.associates import Filed
from kyb.ownership.bodies import directors, end_by_legal_form
from kyb.ownership.gaps import UNTRACED, gap
from kyb.ownership.masks import Masks
from kyb.ownership.members import members_as_owners
from kyb.ownership.roster import Roster
from kyb.ownership.visit import MAX_DEPTH, Visit, can_look_up, confirms

MAX_PARTIES = 200


class Climb:
    def __init__(self, subject: Party, visits: Mapping[str, Visit], masks: Masks) -> None:
        self.roster = Roster()
        self.roster.add(subject)
        self.chain: list[Filed] = []
        self.records: dict[str, Company] = {}
        self.holdings: list[Holding] = []
        self.stops: list[Gap | End] = []
        self.pending: list[Party] = []
        self.flagged: list[str] = []
        self.masked: set[str] = set()
        """Owners whose masks no declared person fits."""
        self.reasons: list[Reason] = []
        self.notes: list[str] = []
        self._visits, self._masks = visits, masks
        self._depth = {SUBJECT: 0}
        self._queue: deque[tuple[str, str]] = deque()

    def stop(self, stop: Gap | End | None) -> None:
        if stop:
            self.stops.append(stop)

    def onward(self) -> None:
        while self._queue:
            party, below = (self.roster.parties[own_id] for own_id in self._queue.popleft())
            if not can_look_up(party, below.country):
                self.stop(stops.without_identifier(party))
            elif self._depth[party.id] >= MAX_DEPTH:
                self.stop(gap(party.id, "bound", f"The walk stops {MAX_DEPTH} layers above the company."))
            elif visit := self._visits.get(party.id):
                self.stop(stops.at_record(party, visit))
                if visit.owners and isinstance(visit.record, Company):
                    self.reasons += stops.trouble(party, visit)
                    self.read(party.id, visit.record, visit.owners, visit.officers)
            else:
                self.pending.append(party)
                self.stop(stops.unfinished(party.id))

    def read(
        self, company: str, record: Company, answers: OwnerAnswers | None, officers: Officers | Missing | None
    ) -> None:
        party = self.roster.parties[company]
        self.records[company] = record
        self.chain.append(Filed(party, self._depth[company], answers, officers))
        if answers is None:
            self.stop(stops.unfinished(company))
            return
        found = stops.at_answers(company, answers)
        end = end_by_legal_form(company, record, officers)
        self.stops += [end if end and stop.cause in UNTRACED else stop for stop in found]
        register = stops.register_answer(answers)
        for answer in answers.answers:
            if isinstance(answer, Missing):
                if register and answer.status == "unavailable" and not stops.is_official(answer.source):
                    self.notes.append(f"{party.name}: {answer.detail}")
            elif answer is register or not answer.discloses_people:
                # Beside a register's answer, an accounting parent is only there to be screened.
                follow = register is None or answer is register
                for owner in self._masks.owners(answer.owners):
                    # So is a listed company's large shareholder, since the listing ends the branch.
                    is_disclosed_holder = bool(answer.exemption) and owner.ultimate
                    url = answer.provenance.url
                    self._read_owner(company, owner, url, follow=follow and not is_disclosed_holder)
        if isinstance(officers, Officers):
            for member in members_as_owners(officers, register):
                self._read_owner(company, member, officers.provenance.url, follow=True)
        elif company != SUBJECT and officers and officers.status == "unavailable":
            # They may be its members.
            self.stop(gap(company, "outage", officers.detail))
        if register:
            self.reasons += stops.non_compliance(party.name, register)

    def _read_owner(self, company: str, filed: Owner, source_url: str, *, follow: bool) -> None:
        owner = stops.as_what_it_is(filed)
        known = None if owner.protected else self.roster.find(owner.party, self._with_id(owner.party))
        if known is None and len(self.roster.parties) >= MAX_PARTIES:
            self.stop(gap(company, "bound", f"The walk stops at {MAX_PARTIES} parties."))
            return
        party = self.admit(owner.party, known)
        # A register may list one owner twice.
        earlier = [it for it in self.holdings if (it.owner, it.owned) == (party, company)]
        self.holdings += [it for it in _holdings(party, company, owner, source_url) if it not in earlier]
        self.stop(stops.at_owner(party, owner))
        if owner.flagged_as_sanctioned:
            self.flagged.append(party)
        if owner.masked:
            self.masked.add(party)
        if owner.public_body:
            self.stop(End(party=party, cause="state", reason="It is a public body, which nobody owns."))
        elif follow and not owner.protected:
            self.follow(party, company)

    def boards_that_own(self, known: list[Holding]) -> list[Holding]:
        """In a foundation, a seat on the board counts as an owner's place does."""
        seated = {(holding.owner, holding.owned) for holding in known if holding.role == "director"}
        seats = []
        for filed in self.chain:
            body = self.roster.parties[filed.company.id]
            if "director" not in kind(body.entity_kind).owning_roles:
                continue
            for officer in directors(filed.officers):
                expected = [officer.id] if officer.id in self.roster.parties else []
                party = self.admit(officer.bare(), self.roster.find(officer, expected))
                if (party, body.id) not in seated:
                    url = self.records[body.id].provenance.url
                    seats.append(
                        role_holding(party, body.id, "director").model_copy(update={"source_url": url})
                    )
        return seats

    def _with_id(self, mention: Party) -> list[str]:
        """A declared person is one party, however many masks they fit."""
        return [mention.id] if mention.id in self.roster.parties and self._masks.knows(mention) else []

    def admit(self, mention: Party, known: str | None) -> str:
        """A later mention adds only its names: a declared birth date must not discount an owner's hit."""
        party = known or self.roster.add(mention)
        self.roster.add_names(party, (mention.name, *mention.other_names))
        record = self._visits[party].record if party in self._visits else None
        if isinstance(record, Company) and confirms(record, self.roster.parties[party]):
            self.roster.add_record(party, record)
        return party

    def follow(self, party: str, company: str) -> None:
        if party not in self._depth and self.roster.parties[party].kind != "person":
            self._depth[party] = self._depth.get(company, 0) + 1
            self._queue.append((party, company))


def _holdings(party: str, company: str, owner: Owner, source_url: str) -> list[Holding]:
    return [
        Holding(
            **interest.model_dump(),
            owner=party,
            owned=company,
            source_url=source_url,
            directness="either" if owner.ultimate or interest.min_pct != interest.max_pct else "direct",
        )
        for interest in owner.interests or [Interest(interest="shares")]
    ]
