"""Takes over what earlier releases stored, a page at a time, as docs/upgrading.md describes."""

import time
from collections.abc import Callable
from itertools import islice

from kyb.customers import first_release
from kyb.customers.rebuild import rebuild_customer, rebuild_page
from kyb.steps.links import tell_the_linked
from kyb.storage import customer_index, shared, timeline, upgrade
from kyb.storage import customer_table as table
from kyb.storage.upgrade import Progress

PAGE = 25


def carry_on(for_s: float) -> Progress:
    """Works until it is done or the time is up, and says how far it came."""
    deadline = time.monotonic() + for_s
    progress = upgrade.progress()
    while progress.phase != "done" and time.monotonic() < deadline:
        progress = _PAGES[progress.phase](progress).model_copy(update={"step": progress.step + 1})
        upgrade.save(progress)
    return progress


def _cache_page(progress: Progress) -> Progress:
    """The second release cached replies under keys that an erasure would miss."""
    cursor = shared.drop_released_replies(progress.cursor)
    return progress.model_copy(update={"phase": "cache" if cursor else "customers", "cursor": cursor or ""})


def _customers_page(progress: Progress) -> Progress:
    page = rebuild_page(progress.cursor or None)
    reached = {
        "phase": "customers" if page.next_cursor else "links",
        "cursor": page.next_cursor or "",
        "unreadable": tuple(sorted({*progress.unreadable, *page.unreadable})),
    }
    return progress.model_copy(update=reached)


def _links_page(progress: Progress) -> Progress:
    """Only now are all ties written, so that a formation agent can be told from a shared director."""
    page = list(islice(customer_index.customers(["real", "demo"], "rejected", progress.cursor), PAGE))
    for _, rejected in page:
        if rejected.customer_id not in progress.unreadable:
            tell_the_linked(timeline.load(rejected.customer_id))
    reached = {"cursor": page[-1][0]} if page else {"phase": "erased", "cursor": ""}
    return progress.model_copy(update=reached)


def _erased_page(progress: Progress) -> Progress:
    """These have no run by which to find them."""
    page = list(islice(customer_index.customers(["real", "demo"], "erased", progress.cursor), PAGE))
    for _, customer in page:
        rebuild_customer(customer.customer_id)
    if page:
        return progress.model_copy(update={"cursor": page[-1][0]})
    # The second release packed all customers' lines of the ledger into these rows.
    for digit in "0123456789abcdef":
        for row in list(table.under(f"ledger#{digit}")):
            table.overwrite(row["pk"], row["sk"])
    return progress.model_copy(update={"phase": "done"})


_PAGES: dict[str, Callable[[Progress], Progress]] = {
    "listing": first_release.list_page,
    "replaying": first_release.replay_page,
    "cache": _cache_page,
    "customers": _customers_page,
    "links": _links_page,
    "erased": _erased_page,
}
