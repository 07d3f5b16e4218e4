"""The index that a pass over the whole book builds, so that a list's change need not read the book."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from heapq import merge
from itertools import groupby
from operator import itemgetter

from kyb.domain.book.passes import Pass, Tally
from kyb.domain.book.watch import Watch
from kyb.domain.run.monitoring_policy import ReviewRules
from kyb.domain.run.policy import Policy
from kyb.domain.value import digest
from kyb.monitoring.editions import Editions
from kyb.release import code_digest
from kyb.screening.parties.filing import Filing
from kyb.screening.parties.postings import Postings
from kyb.storage import customer_index, party_indexes
from kyb.storage.wipe import wipe_party_indexes

NAMES_PER_PART = 200_000


def part_key(built_by: Pass, policy: Policy, after: str) -> str:
    """Another release or policy finds no part, and so reads every customer."""
    rules = digest(code_digest(), policy.model_dump(mode="json"))[:16]
    return f"{party_indexes.folder_of(built_by.started_at)}{rules}/{after or 'first'}"


class NewPart:
    def __init__(self, built_by: Pass, policy: Policy, after: str) -> None:
        self._filing, self._reviews = Filing(), policy.reviews
        self._customers = 0
        self._key, self._started_at = part_key(built_by, policy, after), built_by.started_at

    @property
    def is_full(self) -> bool:
        return self._filing.names >= NAMES_PER_PART

    def add(self, watch: Watch) -> None:
        postings, owner = self._filing.postings, self._customers
        self._customers += 1
        review_on = watch.review_waits_from(self._reviews).toordinal()
        postings.add(("customers",), (watch.customer_id, watch.party_count, review_on))
        for party in watch.parties:
            self._filing.add(party, owner)
        for list_name, entry_id in watch.open_hits:
            postings.add(("open hit", list_name, entry_id), owner)

    def store(self, last: str) -> None:
        self._filing.postings.add(("last",), last)
        party_indexes.store(self._key, self._filing.postings.pack())
        # Asked after storing: an erasure either sees the part, or is seen here.
        withdrawn = party_indexes.withdrawn_before()
        if withdrawn and self._started_at < withdrawn:
            wipe_party_indexes(withdrawn)


class Part:
    """A stretch of the book, as it was when the index was built."""

    def __init__(self, packed: bytes) -> None:
        self._postings = Postings(packed)
        self._customers: list[tuple[str, int, int]] = self._postings.get("customers")
        self._read: set[str] = set()
        self.last: str = self._postings.get("last")[0]

    def touched(self, lists: Sequence[Editions], is_delisted: Callable[[str, str], bool]) -> set[str]:
        """The customers that match a changed entry, or have an open hit whose entry has gone."""
        owners: set[int] = set()
        for editions in lists:
            if editions.wanted:
                owners |= editions.wanted.owners_in(self._postings)
        for list_name, entry_id, with_hit in self._postings.under("open hit"):
            if is_delisted(list_name, entry_id):
                owners.update(with_hit)
        return {self._customers[owner][0] for owner in owners}

    def watches(self, touched: set[str], rewritten: Iterable[tuple[str, Watch | None]]) -> Iterator[Watch]:
        """The present rows of both, in the order of their ids."""
        both = merge(((it, None) for it in sorted(touched)), rewritten, key=itemgetter(0))
        for customer_id, copies in groupby(both, key=itemgetter(0)):
            self._read.add(customer_id)
            watch = customer_index.watch_of(customer_id) if customer_id in touched else next(copies)[1]
            if watch:
                yield watch

    def tally_of_unread(self, last: str, rules: ReviewRules, today: date) -> Tally:
        unread = [it for it in self._customers if it[0] <= last and it[0] not in self._read]
        return Tally(
            customers=len(unread),
            parties=sum(parties for _, parties, _ in unread),
            overdue_reviews=sum(rules.is_overdue(date.fromordinal(day), today) for _, _, day in unread),
        )
