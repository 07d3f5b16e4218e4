"""A customer's runs that have not ended, in one row, so that two at once cannot miss each other."""

from datetime import datetime, timedelta

from kyb.domain.customer.identity import is_same_company
from kyb.domain.run.party import Party
from kyb.domain.run.result import Registration
from kyb.domain.value import Value, now
from kyb.storage.folder import Document, Folder

# Well past the longest run. It clears away a run that was expected here and joined another customer.
_FORGOTTEN_AFTER = timedelta(hours=6)


class Claim(Value):
    """What a run that has not ended is about. It is blank until the company has been looked for."""

    at: datetime
    subject: Registration | None = None
    is_identified: bool = False
    is_ambiguous: bool = False
    declared: tuple[Party, ...] = ()


class UnderWay(Value):
    version: int = 0
    claims: dict[str, Claim] = {}
    """By run."""

    def besides(self, run_id: str) -> list[Claim]:
        return [claim for other_id, claim in self.claims.items() if other_id != run_id]

    def rival_of(self, subject: Registration) -> tuple[str, Registration] | None:
        """A run that is about another company, and that company."""
        for run_id, claim in self.claims.items():
            if claim.subject and not is_same_company(subject, claim.subject):
                return run_id, claim.subject
        return None


_UNDER_WAY = Document("under-way", UnderWay)


def read(customer_id: str) -> UnderWay:
    return Folder(customer_id).get(_UNDER_WAY) or UnderWay()


def declared_besides(customer_id: str, run_id: str) -> list[Party]:
    """The people whom the customer's other runs declare."""
    return [party for claim in read(customer_id).besides(run_id) for party in claim.declared]


def write(customer_id: str, seen: UnderWay, run_id: str, claim: Claim | None) -> bool:
    """None takes the run off. False if the row is no longer as it was `seen`."""
    since = now() - _FORGOTTEN_AFTER
    claims = {other_id: it for other_id, it in seen.claims.items() if other_id != run_id and it.at > since}
    if claim:
        claims[run_id] = claim
    following = UnderWay(version=seen.version + 1, claims=claims)
    return Folder(customer_id).revise(_UNDER_WAY, following, version=following.version)


def expect(customer_id: str, run_id: str) -> None:
    """The index of open runs lags, and an erasure must not miss one that has just started."""
    while run_id not in (seen := read(customer_id)).claims:
        if write(customer_id, seen, run_id, Claim(at=now())):
            return


def end(customer_id: str, run_id: str) -> None:
    while run_id in (seen := read(customer_id)).claims:
        if write(customer_id, seen, run_id, None):
            return
