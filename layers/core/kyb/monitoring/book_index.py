"""The index that a pass over the whole book builds, so that a list's change need not read the book."""

from collections import Counter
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
        self._customers, self._totals = 0, Counter[tuple[int, int]]()
        self._key, self._started_at = part_key(built_by, policy, after), built_by.started_at

    @property
    def is_full(self) -> bool:
        return self._filing.names >= NAMES_PER_PART

    def add(self, watch: Watch) -> None:
        postings, owner = self._filing.postings, self._customers
        self._customers += 1
        counted_as = watch.party_count, watch.review_waits_from(self._reviews).toordinal()
        self._totals[counted_as] += 1
        postings.add(("owner", owner), watch.customer_id)
        postings.add(("customer", watch.customer_id), *counted_as)
        for party in watch.parties:
            self._filing.add(party, owner)
        for list_name, entry_id in watch.open_hits:
            postings.add(("open hit", list_name, entry_id), owner)

    def store(self, last: str) -> None:
        self._filing.postings.add(("last",), last)
        self._filing.postings.add(("totals",), list(self._totals.items()))
        party_indexes.store(self._key, self._filing.postings.pack())
        # Asked after storing: an erasure either sees the part, or is seen here.
        withdrawn = party_indexes.withdrawn_before()
        if withdrawn and self._started_at < withdrawn:
            wipe_party_indexes(withdrawn)


class Part:
    """A stretch of the book, as it was when the index was built."""

    def __init__(self, packed: bytes) -> None:
        self._postings = Postings(packed)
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
        return {self._postings.get("owner", owner)[0] for owner in owners}

    def watches(self, touched: set[str], rewritten: Iterable[tuple[str, Watch | None]]) -> Iterator[Watch]:
        """The present rows of both, in the order of their ids."""
        both = merge(((it, None) for it in sorted(touched)), rewritten, key=itemgetter(0))
        for customer_id, copies in groupby(both, key=itemgetter(0)):
            self._read.add(customer_id)
            watch = customer_index.watch_of(customer_id) if customer_id in touched else next(copies)[1]
            if watch:
                yield watch

    def tally_of_unread(self, last: str, rules: ReviewRules, today: date) -> Tally:
        """The totals say how many customers have each number of parties and day of review."""
        left_out = set(self._read)
        if last < self.last:
            left_out.update(it for it, _ in self._postings.under("customer") if it > last)
        totals = Counter({tuple(counted_as): count for counted_as, count in self._postings.get("totals")[0]})
        unread = totals - Counter(tuple(self._postings.get("customer", it)) for it in left_out)
        overdue = (n for (_, day), n in unread.items() if rules.is_overdue(date.fromordinal(day), today))
        return Tally(
            customers=unread.total(),
            parties=sum(parties * count for (parties, _), count in unread.items()),
            overdue_reviews=sum(overdue),
        )
