"""The console with a large book against a small one: `python -m tests.benchmarks.console [FOLDER]`.

The books are built in FOLDER and reused from there. Each size has a process of its own, and the two take
turns, so that both meet the same load. A page's CPU time includes the API's function and the local tables.
"""

import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import World
from tests.benchmarks.book import load_book
from tests.support.acme import ACME
from tests.support.stack import Stack
from tests.support.watching import NO_LIMITS
from tests.support.world import inhabit

SIZES = (500, 50_000)
# Enough to fill the queue's first page in the small book too.
REVIEW_RATE = 0.36
# One customer in twenty has been checked six times.
HISTORIES = {"runs_each": 6, "rechecked_every": 20}
TURNS = 9
MOST_RATIO, MOST_CPU_S, MOST_SEARCH_S = 1.5, 0.5, 2
CHECK = "kyb check"
COMPARED = ("Queue", "A customer", "A case", CHECK)
PAGES = {
    "Queue": "/",
    "A customer": "/customers/{customer.customer_id}",
    "A case": "/cases/{customer.open_case_id}",
    "A check": "/runs/{customer.latest_run_id}",
    "Customers": "/customers",
    "Overview": "/overview",
    "Overview as XLSX": "/overview.xlsx",
    "Proposals": "/proposals",
    "Sources": "/sources",
    "New check": "/new",
    "Closed cases": "/?view=closed",
    "Queue, a view with no case": "/?view=mine",
    "Closed cases, a filter with no case": "/?view=closed&risk=critical",
    "Search for a customer": "/customers?q={customer.name}",
    "Search by two letters": "/customers?q=ba",
    "Search by two letters and a status": "/customers?q=ba&status=closed",
    "Search by the start of every reference and a status": "/customers?q=book&status=closed",
    "Search by country and number": "/customers?q=GB+{customer.number}",
    "Search by the start of a surname": "/customers?person=bal",
    "Search for a person": "/customers?person={person}",
    "Search in the queue": "/?q={customer.name}",
    "Search in the closed cases": "/?view=closed&q={customer.name}",
    "Search in the closed cases by two letters": "/?view=closed&q=ba",
    "Search in the closed cases by a word's start": "/?view=closed&q=balb",
}


class Book:
    """One size's stack and console, open for as long as its process lives."""

    def __init__(self, home, size):
        self.home, self.opened = home, ExitStack()
        stack = self.opened.enter_context(Stack(home))
        if not any(stack.client.customers(limit=1)):
            load_book(stack, size, review_rate=REVIEW_RATE, **HISTORIES)
        self.providers = self.opened.enter_context(inhabit(stack, World([ACME])))
        self.web = make_application(Desk(stack.client), "key").test_client()
        rechecked = (stack.client.customer(f"book-{n}") for n in range(0, size, HISTORIES["rechecked_every"]))
        customer = next(each for each in rechecked if each.open_case and each.cases[1:])
        person = stack.client.result(customer.latest_run_id).officers[0].name
        self.addresses = {name: page.format(customer=customer, person=person) for name, page in PAGES.items()}

    def page_s(self, name):
        started = time.process_time()
        assert self.web.get(self.addresses[name]).status_code == 200
        return time.process_time() - started

    def check_s(self):
        """Of a new customer, as a command of its own."""
        own = {name: value for name, value in os.environ.items() if not name.startswith(("KYB_", "OPENAI_"))}
        environ = (
            own | self.providers.environment | {"KYB_HOME": str(self.home), "KYB_RATE_LIMITS": NO_LIMITS}
        )
        arguments = [ACME.name, "--country", "GB", "--fresh", "--reference", f"new-{time.time_ns()}"]
        started = children_s()
        command = [Path(sys.executable).with_name("kyb"), "check", *arguments]
        subprocess.run(command, env=environ, capture_output=True, check=True)
        return children_s() - started


def children_s():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


@cache
def book_of(folder, size):
    return Book(folder / str(size), size)


def measure(folder, size, name):
    """The CPU time, and the time on the clock."""
    book, started = book_of(folder, size), time.monotonic()
    cpu_s = book.check_s() if name == CHECK else book.page_s(name)
    return cpu_s, time.monotonic() - started


def close(folder, size):
    book_of(folder, size).opened.close()


def misses(name, small, large):
    few_s, many_s = (statistics.median(cpu_s for cpu_s, _ in turns) for turns in (small, large))
    most_s, clock_s = map(max, zip(*large, strict=True))
    print(f"{name:52}{few_s:8.3f}{many_s:8.3f}{many_s / few_s:7.2f}{most_s:9.3f}{clock_s:9.3f}", flush=True)
    if name in COMPARED and many_s > MOST_RATIO * few_s:
        yield f"{name} takes more than {MOST_RATIO} times as long."
    if name != CHECK and most_s > MOST_CPU_S:
        yield f"{name} takes more than {MOST_CPU_S} s of CPU."
    if name.startswith("Search") and clock_s > MOST_SEARCH_S:
        yield f"{name} takes more than {MOST_SEARCH_S} s."


def main(folder):
    missed = []
    with ExitStack() as opened:
        spawn = multiprocessing.get_context("spawn")
        workers = {size: opened.enter_context(ProcessPoolExecutor(1, spawn)) for size in SIZES}

        def turn(name):
            return [worker.submit(measure, folder, size, name).result() for size, worker in workers.items()]

        print(f"{'Median s of CPU':52}{SIZES[0]:8,}{SIZES[1]:8,}  ratio  slowest by clock")
        for name in (*PAGES, CHECK):
            # The first turn imports modules and compiles templates.
            turn(name)
            missed += misses(name, *zip(*(turn(name) for _ in range(TURNS)), strict=True))
        for size, worker in workers.items():
            worker.submit(close, folder, size).result()
    return "\n".join(missed) or 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else temporary)))
