"""Finds the customers that share a tie, in a time that does not depend on the size of the book.

| pk | sk | Holds |
|---|---|---|
| customer | `ties` | Its ties as they stand |
| `tie#WORLD#KEY` | customer | Nothing: it has had this tie |
| `tie#WORLD#KEY` | `!`, customer | Nothing: it has had this tie, and has been rejected or restricted |

Only an erasure deletes a row, so what the last two say is checked against the customer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from kyb.domain.customer.linked import CROWD, Shared
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.summary import Named
from kyb.domain.customer.ties import Tie, strongest, ties_of
from kyb.domain.customer.timeline import Step
from kyb.domain.run.request import World
from kyb.domain.value import Root
from kyb.storage import customer_table as table
from kyb.storage.documents import DRAFT_RESULT, RESULT
from kyb.storage.folder import Folder

MAX_LINKS = 50

_BARRED = "!"
_TIES = Root[list[Tie]]


def write_rows(steps: Sequence[Step]) -> None:
    customer = steps[-1].after.customer
    was_barred = steps[0].before.customer.is_barred
    runs = [step.entry for step in steps if isinstance(step.entry, RunEnded)]
    if not runs and (was_barred or not customer.is_barred):
        return
    ties = written = stored_ties(customer.customer_id)
    for run in runs:
        # A run that saw less takes no tie away. Nor can a company shed one that is, or may yet be, rejected.
        saw_all = run.company and run.status == "completed" and not (run.had_outage or run.is_overtaken)
        can_shed = saw_all and not (customer.is_barred or customer.unresolved)
        ties = strongest((*_ties_in(run), *(() if can_shed else ties)))
    keys, old_keys = {tie.key for tie in ties}, {tie.key for tie in written}
    for key in keys - old_keys:
        table.put(_partition(customer.world, key), customer.customer_id, customer.last_entry)
    marked = old_keys if was_barred else set()
    for key in keys - marked if customer.is_barred else ():
        table.put(_partition(customer.world, key), _BARRED + customer.customer_id, customer.last_entry)
    # Last, since it marks the others as written.
    if ties != written:
        body = _TIES(ties).model_dump_json(exclude_defaults=True)
        table.put(customer.customer_id, "ties", customer.last_entry, body=body)


def stored_ties(customer_id: str) -> list[Tie]:
    row = table.get(customer_id, "ties")
    return _TIES.model_validate_json(row["body"]).root if row else []


def rows_of(customer_id: str, runs: Iterable[RunEnded]) -> set[tuple[str, str]]:
    """The keys of every row that these runs may have left in the ties' partitions."""
    partitions = {_partition(run.request.world, tie.key) for run in runs for tie in _ties_in(run)}
    return {(pk, mark + customer_id) for pk in partitions for mark in ("", _BARRED)}


def sharing(
    customer: Named, ties: Sequence[Tie], among: Literal["barred", "first", "all"]
) -> dict[str, list[Shared]]:
    """By the other customer's id. `first` takes the `MAX_LINKS` that matter most, and `all` has no bound."""
    candidates: dict[str, set[str]] = defaultdict(set)
    barred, crowded = set(), set()
    for key in dict.fromkeys(tie.key for tie in ties):
        marked, others = _holders(customer, key, in_full=among == "all")
        barred.update(marked)
        if len({*marked, *others}) + 1 >= CROWD:
            crowded.add(key)
        for other_id in marked if among == "barred" else (*marked, *others):
            candidates[other_id].add(key)
    ranked = sorted(candidates, key=lambda it: (it not in barred, candidates[it] <= crowded))
    found = {
        other_id: list(_shared(ties, stored_ties(other_id), crowded))
        for other_id in (ranked[:MAX_LINKS] if among == "first" else ranked)
    }
    return {other_id: shared for other_id, shared in found.items() if shared}


def _holders(customer: Named, key: str, *, in_full: bool) -> tuple[list[str], list[str]]:
    """The other customers that have the tie: the barred ones, whose rows sort first, and then any."""
    page = 2 * CROWD
    rows = islice(table.under(_partition(customer.world, key), page=page), None if in_full else page)
    ids = [row["sk"] for row in rows if not row["sk"].endswith(customer.customer_id)]
    marked = [each.removeprefix(_BARRED) for each in ids if each.startswith(_BARRED)]
    return marked, [each for each in ids if not each.startswith(_BARRED)]


def _shared(ties: Sequence[Tie], theirs: Sequence[Tie], crowded: set[str]) -> Iterator[Shared]:
    by_key = defaultdict(list)
    for tie in theirs:
        by_key[tie.key].append(tie)
    for own in ties:
        yield from (Shared(own, it, own.key in crowded) for it in by_key[own.key] if own.is_same(it))


def _ties_in(run: RunEnded) -> list[Tie]:
    """From the result and not the entry, so that a rebuild links the customers of an earlier release."""
    folder = Folder(run.run_id)
    result = folder.get(DRAFT_RESULT, run.number) or folder.get(RESULT)
    return ties_of(result) if result else []


def _partition(world: World, key: str) -> str:
    return f"tie#{world}#{key}"
