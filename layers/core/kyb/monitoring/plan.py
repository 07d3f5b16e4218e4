"""The first step: fixes the editions of the lists, and divides the book."""

import math
from itertools import islice

from kyb.customers.abandoned import finish_abandoned
from kyb.domain.book.passes import Order, Pass, PassKind, Plan
from kyb.domain.run.request import World
from kyb.domain.value import digest, now
from kyb.monitoring.book_index import part_key
from kyb.screening.index import matcher_version
from kyb.screening.library import list_versions
from kyb.screening.pointers import lists_in_use
from kyb.settings import load_settings
from kyb.storage import customer_index, party_indexes, passes, upgrade
from kyb.storage.customer_index import DAYS_OF_COPIES, INDEX_LAG
from kyb.storage.lists import BucketStore
from kyb.storage.policies import current_policy

# Each shard pays for opening the lists, so there are no more than the book needs.
CUSTOMERS_PER_SHARD = 30_000
MAX_SHARDS = 32
_SAMPLE = 1000
_IDS = 16**32


def plan(pass_id: str, kind: PassKind) -> dict[str, object]:
    file = passes.file_of(pass_id)
    # A customer whose last entry was never finished could be missing from the book.
    finish_abandoned(now())
    order = file.once(passes.ORDER, lambda: Order(kind=kind, started_at=now()))
    made = file.once(passes.PLAN, lambda: _plan(pass_id, order))
    if order.kind == "release":
        return {"pass_id": pass_id, "next": "settle"}
    # While old runs are being turned into customers, the book is not whole.
    if (order.world == "real" and _is_needless(made)) or not upgrade.is_done():
        file.put(passes.ENDED, made.this.model_copy(update={"status": "skipped", "finished_at": now()}))
        return {"pass_id": pass_id, "next": "end"}
    bounds = [f"c-{_IDS * shard // made.shards:032x}" for shard in range(1, made.shards)]
    spans = zip(["", *bounds], [*bounds, "~"], strict=True)
    shards = [{"pass_id": pass_id, "after": after, "last": last} for after, last in spans]
    return {"pass_id": pass_id, "next": "sweep", "shards": shards}


def _plan(pass_id: str, order: Order) -> Plan:
    earlier = _newest(order, with_indexed=True)
    swept = _newest(order, with_indexed=False) if earlier and earlier.indexed else earlier
    lists = list_versions(BucketStore(), lists_in_use(BucketStore(), load_settings().lists))
    screened = earlier.versions if earlier else {}
    this = Pass(
        pass_id=pass_id,
        kind=order.kind,
        started_at=order.started_at,
        lists=lists,
        changed_lists=tuple(used.list for used in lists if used.version != screened.get(used.list)),
        matcher=matcher_version(),
        matcher_since=earlier.matcher_since if earlier else order.started_at,
    )
    if swept and _can_use_index(this, swept):
        # The index's parts follow the stretches of the pass that built it.
        shards = passes.file_of(swept.pass_id).require(passes.PLAN).shards
        this = this.model_copy(update={"indexed": True})
    else:
        shards = min(MAX_SHARDS, math.ceil(_size_of_book(order.world) / CUSTOMERS_PER_SHARD))
    return Plan(this=this, earlier=earlier, swept=swept, shards=max(1, shards))


def _newest(order: Order, *, with_indexed: bool) -> Pass | None:
    """None if it had another matcher."""
    finished = (done for _, done in passes.logged(page=1 if with_indexed else 20))
    found = next((done for done in finished if with_indexed or not done.indexed), None)
    return found if found and order.world == "real" and found.matcher == matcher_version() else None


def _can_use_index(this: Pass, swept: Pass) -> bool:
    days_since = this.started_at.toordinal() - (swept.started_at - INDEX_LAG).toordinal()
    return (
        this.kind == "list_change"
        # The copies of the rows written since must outlast this pass, which may end tomorrow.
        and days_since + 1 < DAYS_OF_COPIES
        and this.versions.keys() <= swept.versions.keys()
        and party_indexes.has(part_key(swept, current_policy(), after=""))
    )


def _is_needless(made: Plan) -> bool:
    """A list is written at every refresh, changed or not.

    One more pass follows each change, for the customers whose runs were under way during it.
    """
    this, earlier = made.this, made.earlier
    if this.kind != "list_change":
        return False
    if earlier is None:
        # A new matcher rewrites every list at once, and one full pass serves for all of them.
        work = digest(this.versions, this.matcher, f"{this.started_at:%F %H}")
        return not passes.claim(work, this.pass_id)
    # A list that was stale, and is confirmed unchanged, is news to whoever reads the last pass.
    is_as_fresh = [used.fault for used in this.lists] == [used.fault for used in earlier.as_of(now()).lists]
    return is_as_fresh and not (this.changed_lists or earlier.changed_lists)


def _size_of_book(world: World) -> float:
    """Ids are spread evenly, so how far the first thousand reach tells roughly how many there are."""
    sample = list(islice(customer_index.watched(world), _SAMPLE))
    if len(sample) < _SAMPLE:
        return len(sample)
    return _SAMPLE * _IDS / int(sample[-1].customer_id.removeprefix("c-"), 16)
