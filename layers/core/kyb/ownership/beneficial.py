"""Who is a beneficial owner under the EU's AMLR, the UK's PSC conditions and the US CDD rule."""

from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import get_args

from kyb.domain.run.kinds import EntityKind, OwnerRegime, kind
from kyb.domain.run.ownership import BeneficialOwner
from kyb.ownership.chains import ZERO
from kyb.ownership.control import by_majority, grow
from kyb.ownership.graph import Paths, adjacency, reachable
from kyb.ownership.stakes import Reading, Readings

Ground = tuple[OwnerRegime, str]
Kinds = Mapping[str, EntityKind | None]

EU_OWNERSHIP: Ground = "eu", "AMLR Art. 52: ownership interest"
EU_CONTROL: Ground = "eu", "AMLR Art. 53: control"
EU_CONTROLS_HOLDERS: Ground = "eu", "AMLR Art. 54(a): controls holders of an ownership interest"
EU_OWNS_CONTROLLER: Ground = "eu", "AMLR Art. 54(b): ownership interest in a controlling entity"
UK_SHARES: Ground = "uk", "PSC condition 1: shares"
UK_VOTES: Ground = "uk", "PSC condition 2: voting rights"
UK_BOARD: Ground = "uk", "PSC condition 3: appoints or removes the board"
UK_INFLUENCE: Ground = "uk", "PSC condition 4: significant influence or control"
US_EQUITY: Ground = "us", "31 CFR 1010.230(d)(1): equity interest"

# Each controlling entity costs a pass over the graph. Any further ones share a pass, which gives "possible".
_CONTROLLERS_TESTED_SINGLY = 12


def beneficial_owners(
    readings: Readings, subject: str, people: Collection[str], kinds: Kinds, threshold_pct: Decimal
) -> dict[OwnerRegime, tuple[BeneficialOwner, ...]]:
    certain, conceivable = (_Tests(reading, subject, people, kinds, threshold_pct) for reading in readings)
    paths = Paths(readings.most.largest_first(), subject)
    owners: dict[OwnerRegime, list[BeneficialOwner]] = {regime: [] for regime in get_args(OwnerRegime)}
    for person in people:
        met, possible = list(certain.grounds(person)), list(conceivable.grounds(person))
        for regime, found in owners.items():
            proven = [text for law, text in met if law == regime]
            if grounds := proven or [text for law, text in possible if law == regime]:
                found.append(
                    BeneficialOwner(
                        party=person,
                        verdict="met" if proven else "possible",
                        grounds=tuple(dict.fromkeys(grounds)),
                        paths=paths.starting_at(person),
                    )
                )
    return {regime: tuple(sorted(found, key=lambda it: it.verdict)) for regime, found in owners.items()}


def qualifying(most: Reading, subject: str, parties: Collection[str], threshold_pct: Decimal) -> list[str]:
    """Those whose owner could be a beneficial owner. One that has a role anywhere always could."""
    tests = _Tests(most, subject, parties, {}, threshold_pct)
    return [party for party in parties if _has_role(most, party) or any(tests.grounds(party))]


def _has_role(reading: Reading, party: str) -> bool:
    return any(stake.roles for stake in reading.held.get(party, {}).values())


class _Tests:
    """Every test, on one reading of the holdings."""

    def __init__(
        self, reading: Reading, subject: str, people: Collection[str], kinds: Kinds, threshold_pct: Decimal
    ) -> None:
        self._reading, self._subject, self._threshold = reading, subject, threshold_pct
        self._kinds = kinds
        self._bodies_in_roles = {
            body: self._at_threshold(reading.interests_in(body))
            for body in reading.holders
            if _has_role(reading, body)
        }
        """Each with its owners."""
        self._equity = reading.interests_in(subject)[0]
        self._owners = self._at_threshold(reading.interests_in(subject))
        controllers = self._controllers(people)
        singly, rest = controllers[:_CONTROLLERS_TESTED_SINGLY], controllers[_CONTROLLERS_TESTED_SINGLY:]
        interests = [interest for entity in singly for interest in reading.interests_in(entity)]
        if reading.upper:
            interests += [chains.interests_in(dict.fromkeys(rest)) for chains in reading.chains]
        self._owners_of_controllers = self._at_threshold(interests)

    def grounds(self, person: str) -> Iterator[Ground]:
        yield from self._own_grounds(person)
        for holder in self._acting_through(person):
            for body, stake in self._reading.held.get(holder, {}).items():
                if stake.roles:
                    yield from self._grounds_by_role(body, stake.roles)

    def _acting_through(self, person: str) -> list[str]:
        """The person, and each organisation with a role, such as a corporate trustee, that is theirs."""
        if not self._bodies_in_roles:
            return [person]
        controlled = grow(self._reading, [person], by_majority, self._subject).members
        theirs = [
            body for body, owners in self._bodies_in_roles.items() if body in controlled or person in owners
        ]
        return [person, *theirs]

    def _grounds_by_role(self, body: str, roles: frozenset[str]) -> Iterator[Ground]:
        # A body with roles and no stated kind is an arrangement like a trust.
        its_kind = kind(self._kinds.get(body) or "trust")
        is_customer = body == self._subject
        regimes = its_kind.owners if is_customer else {regime for regime, _ in self._own_grounds(body)}
        for regime, rule in its_kind.owners.items():
            if regime not in regimes or roles.isdisjoint(rule.roles):
                continue
            if is_customer:
                yield regime, rule.ground_as_customer or rule.ground
            elif not rule.ground_as_customer or self._reading.upper or roles.intersection(its_kind.managers):
                yield regime, rule.ground

    def _own_grounds(self, party: str) -> Iterator[Ground]:
        group = grow(self._reading, [party], by_majority, self._subject)
        stake = group.stakes[self._subject]
        own = self._reading.held.get(party, {}).get(self._subject)
        through_others = not own or (own.shares, own.votes) != (stake.shares, stake.votes)
        influences = own is not None and own.influence
        passed = {
            EU_OWNERSHIP: party in self._owners,
            EU_CONTROL: self._subject in group.members,
            EU_CONTROLS_HOLDERS: through_others and max(stake.shares, stake.votes) >= self._threshold,
            EU_OWNS_CONTROLLER: party in self._owners_of_controllers,
            UK_SHARES: stake.shares > self._threshold,
            UK_VOTES: stake.votes > self._threshold,
            UK_BOARD: stake.board,
            UK_INFLUENCE: influences or (self._reading.upper and (stake.influence or stake.consolidates)),
            US_EQUITY: self._equity.get(party, ZERO) >= self._threshold,
        }
        return (ground for ground, holds in passed.items() if holds)

    def _at_threshold(self, interests: list[dict[str, Decimal]]) -> set[str]:
        return {party for interest in interests for party, pct in interest.items() if pct >= self._threshold}

    def _controllers(self, people: Collection[str]) -> list[str]:
        """The entities that control the subject and could add an owner under Art. 54(b), nearest first."""
        reading, subject = self._reading, self._subject
        majorities = adjacency(
            (company, owner)
            for company, stakes in reading.holders.items()
            for owner, stake in stakes.items()
            if by_majority(stake, reading.upper)
        )
        single_handed = set(reachable(majorities, [subject]))
        return [
            entity
            for entity in reachable(reading.holders, [subject])[1:]
            # The owners of a company with one majority holder are found at that holder, or by Art. 53.
            if entity not in people
            and list(reading.holders.get(entity, ())) not in ([], majorities.get(entity, [])[:1])
            and (entity in single_handed or subject in grow(reading, [entity], by_majority, subject).members)
        ]
