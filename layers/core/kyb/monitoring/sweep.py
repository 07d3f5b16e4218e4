"""Reads one stretch of the book, applies a new policy, and writes down the runs that are due."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from kyb.domain.book.passes import Errand, Pass, PassRun, Plan, Tally
from kyb.domain.book.watch import Watch
from kyb.domain.customer.review import clearance_bases
from kyb.domain.customer.state import Customer
from kyb.domain.run.policy import Policy
from kyb.domain.run.request import World
from kyb.domain.run.result import Cause
from kyb.domain.sources import is_own_list
from kyb.domain.value import Value, digest
from kyb.monitoring.book_index import NewPart, Part, part_key
from kyb.monitoring.editions import Editions, editions_of
from kyb.monitoring.policy_change import apply_policy
from kyb.steps.twins import tell_the_twins
from kyb.storage import customer_index, party_indexes, passes
from kyb.storage.customer_index import INDEX_LAG
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy

# The step hands its place back to the state machine at the first of these limits. That ends a part of the
# index, and a list's change is looked up in every part, so waiting alone should seldom bring it about.
WORK_S = 60
"""Of its own CPU, with which its memory grows."""
CLOCK_S = 180
"""Two minutes inside the function's time limit."""


class Shard(Value):
    pass_id: str
    after: str
    last: str
    tally: Tally = Tally.model_construct()
    done: bool = False


def sweep(shard: Shard) -> Shard:
    file, policy = passes.file_of(shard.pass_id), current_policy()
    plan, world = file.require(passes.PLAN), file.require(passes.ORDER).world
    earlier = plan.swept.versions if plan.swept else {}
    lists = [editions_of(name, version, earlier.get(name)) for name, version in plan.this.versions.items()]
    rows, part = _stretch(shard, plan, world, lists, policy)
    new_part = NewPart(plan.this, policy, shard.after) if world == "real" and not plan.this.indexed else None
    counts, reads = Counter[str](), Counter[str]()
    today = plan.this.started_at.date()
    most_work, deadline = time.thread_time() + WORK_S, time.monotonic() + CLOCK_S
    reached = part.last if part else shard.last
    for row in rows:
        watch = row
        if reassessed := apply_policy(row, policy):
            counts["reassessed"] += 1
            _note_case(file, reassessed)
            tell_the_twins(reassessed)
            watch = row.rated(reassessed.rating.level)
        counts["customers"] += 1
        counts["parties"] += watch.party_count
        if watch.is_review_overdue(policy.reviews, today):
            counts["overdue_reviews"] += 1
        for errand in _errands(watch, plan, lists, policy):
            passes.add_errand(file, errand)
            counts["runs"] += 1
            if errand.cause != "list_change":
                reads[watch.country] += 1
        if new_part:
            new_part.add(watch)
        if time.thread_time() > most_work or time.monotonic() > deadline or (new_part and new_part.is_full):
            reached = watch.customer_id
            break
    if new_part:
        new_part.store(reached)
    unread = part.tally_of_unread(reached, policy.reviews, today) if part else Tally()
    tally = Tally.total([shard.tally, Tally(**counts, reads=reads), unread])
    return shard.model_copy(update={"after": reached, "done": reached == shard.last, "tally": tally})


def _stretch(
    shard: Shard, plan: Plan, world: World, lists: Sequence[Editions], policy: Policy
) -> tuple[Iterator[Watch], Part | None]:
    """The customers to read: all of them, or those for whom a part of the index cannot answer."""
    swept, packed = plan.swept, None
    if swept and plan.this.indexed and all(editions.has_changed_little for editions in lists):
        packed = party_indexes.read(part_key(swept, policy, shard.after))
    if swept is None or packed is None:
        return customer_index.watched(world, shard.after, shard.last), None
    part = Part(packed)
    touched = part.touched(lists, partial(_is_delisted, plan.this, lists))
    rewritten = customer_index.rewritten(world, swept.started_at - INDEX_LAG, shard.after, part.last)
    return part.watches(touched, rewritten), part


def _note_case(file: Folder, customer: Customer) -> None:
    if any(concern.opened_in == customer.last_entry for concern in customer.unresolved):
        ids = {"customer_id": customer.customer_id, "case_id": customer.open_case_id}
        joined = PassRun(**ids, run_id=str(customer.latest_run_id), reassessed=True)
        file.put(passes.PASS_RUN, joined, joined.run_id, "reassessed")


def _errands(watch: Watch, plan: Plan, lists: Sequence[Editions], policy: Policy) -> Iterator[Errand]:
    """A run of any cause reads the registers, so a recheck is never added to another."""

    def errand(cause: Cause, *found: str, fresh: bool) -> Errand:
        key = digest(cause, watch.run_id, sorted(found))[:24]
        return Errand(customer_id=watch.customer_id, cause=cause, key=key, fresh=fresh)

    this = plan.this
    news = [mark for editions in lists for mark in _unseen(watch, plan, editions)]
    news += (entry for name, entry in watch.open_hits if _is_delisted(this, lists, name, entry))
    if news:
        yield errand("list_change", *news, fresh=this.kind == "recheck")
    if this.kind == "list_change" or watch.needs_input:
        return
    if watch.is_due_for_review(policy.reviews, this.started_at):
        yield errand("periodic_review", fresh=True)
    elif not news and _is_due_for_recheck(watch, this, policy):
        # The cache may hold the very silence that is being tried again.
        is_retry = watch.read_again or watch.unanswered_since is not None
        yield errand("recheck", fresh=this.kind == "recheck" or is_retry)


def _is_due_for_recheck(watch: Watch, this: Pass, policy: Policy) -> bool:
    if watch.has_unwatched_names and watch.lists != this.versions:
        return True
    return this.kind == "recheck" or watch.is_due_for_recheck(policy.monitoring.recheck_days, this.started_at)


def _is_delisted(this: Pass, lists: Sequence[Editions], name: str, entry_id: str) -> bool:
    if is_own_list(name) and all(used.list != name for used in this.lists):
        return True
    return any(editions.name == name and entry_id not in editions.entry_ids for editions in lists)


def _unseen(watch: Watch, plan: Plan, editions: Editions) -> set[str]:
    """A mark for each hit that nobody has seen."""
    hits = editions.hits(watch.parties, _versions_screened(watch, plan.swept, editions.name))
    # A party can be watched under several descriptions, of which a run shows one.
    seen = {hit.id for hit in hits if not clearance_bases(hit).isdisjoint(watch.known_hits)}
    return {f"{hit.id} {hit.entry_hash}" for hit in hits if hit.is_open and hit.id not in seen}


def _versions_screened(watch: Watch, earlier: Pass | None, name: str) -> list[str | None]:
    """Those on which today's matcher has screened all the parties, in a run or in that earlier pass."""
    versions = []
    if earlier and earlier.matcher_since and watch.checked_at >= earlier.matcher_since:
        versions.append(watch.lists.get(name))
    if earlier and watch.written_at < earlier.started_at - INDEX_LAG:
        versions.append(earlier.versions.get(name))
    return versions
