"""What must not grow with a book or a board: `python -m tests.benchmarks.growth [PART ...]`.

The parts are `directors`, `history`, `book`, `acceptance` and `bundle`. `book` takes several minutes.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.audit.verify import verify_bundle
from kyb_local.demo import World
from tests.benchmarks.book import load_book
from tests.support.acme import ACME, REQUEST
from tests.support.growth import bytes_written_by_an_approval, clear_cases, with_directors
from tests.support.stack import Stack
from tests.support.world import inhabit

TURNS = 3
MOST_RATIO, MOST_OVERVIEW_S, MOST_ACCEPTANCE_S, MOST_MB = 4.5, 0.5, 10, 100
MOST_HISTORY_RATIO = 1.5
AWS_CALL_S = 0.02


def cpu_s(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def directors(folder):
    """Each is looked up among the disqualified directors and in Wikidata."""
    taken = {100: [], 400: []}
    for turn in range(TURNS):
        for size, times in taken.items():
            with Stack(folder / f"{size}-{turn}") as stack, with_directors(stack, size):
                stack.run({"name": "Warm Ltd", "country": "GB"})
                times.append(cpu_s(stack.run, REQUEST))
                [run] = [each for each in stack.client.runs() if each.name != "Warm Ltd"]
                result = stack.client.result(run.run_id)
                assert len(result.officers) == size
                assert not any(reason.retryable for reason in result.assessment.reasons)
    few_s, many_s = map(statistics.median, taken.values())
    print(f"100 and 400 directors: {few_s:.2f} and {many_s:.2f} s of CPU, {many_s / few_s:.2f} times")
    return many_s <= MOST_RATIO * few_s


def book(folder):
    """Each customer has three runs, of which over a third have a reason for review."""
    written = []
    for size in (500, 50_000):
        with Stack(folder / str(size)) as stack:
            load_book(stack, size, review_rate=0.36, searchable=False, runs_each=3)
            written.append(bytes_written_by_an_approval(stack))
            overview_s = statistics.median(cpu_s(stack.client.overview) for _ in range(5))
            with stack._database.reading() as db:
                rows = "FROM CustomersTable WHERE json_extract(item, '$.pk.S') LIKE 'count#%'"
                [longest] = db.execute(f"SELECT max(length(item)) {rows}").fetchone()
            cases = stack.client.overview().cases.opened
        print(
            f"{size:,} customers, {cases:,} cases: an approval writes {written[-1]:,} bytes, the overview "
            f"takes {overview_s:.3f} s of CPU, and the longest row of counters has {longest:,} bytes of JSON"
        )
    return written[0] == written[1] and overview_s <= MOST_OVERVIEW_S


def history(folder):
    """One customer with 10 runs and another with 1,000, in turns, since the machine's speed drifts."""
    firm = replace(ACME, number="70000000")
    request = REQUEST | {"number": firm.number, "reference": "book-0"}
    taken = {(work, runs): [] for work in ("check", "act") for runs in (10, 1000)}
    for runs in (10, 1000):
        with Stack(folder / str(runs)) as stack:
            load_book(stack, 1, name=lambda *_: firm.name, review_rate=0, runs_each=runs)
    for turn in range(TURNS):
        for runs in (10, 1000):
            with Stack(folder / str(runs)) as stack, inhabit(stack, World([firm])):
                stack.run(request)
                for again in range(3):
                    note = partial(
                        stack.client.post, path("customers", "book-0", "notes"), text=f"{turn}{again}"
                    )
                    taken["check", runs].append(cpu_s(stack.run, request))
                    taken["act", runs].append(cpu_s(note))
                assert stack.client.customer("book-0", whole=False).last_entry > runs
    ratios = []
    for work in ("check", "act"):
        few_s, many_s = (statistics.median(taken[work, runs]) for runs in (10, 1000))
        ratios.append(many_s / few_s)
        print(f"A {work} after 10 and 1,000 runs: {few_s:.3f} and {many_s:.3f} s, {ratios[-1]:.2f} times")
    return max(ratios) <= MOST_HISTORY_RATIO


def acceptance(folder):
    calls = []

    def with_delay(call, proceed):
        calls.append(call)
        time.sleep(AWS_CALL_S)
        return proceed()

    with Stack(folder / "home") as stack:
        case_ids = clear_cases(stack, folder, 100)
        stack.around, started, used_s = with_delay, time.monotonic(), time.process_time()
        done = stack.client.post("/v1/acceptances", case_ids=case_ids, reason="All are clear.")
        taken_s, used_s = time.monotonic() - started, time.process_time() - used_s
    print(f"{len(done['approved'])} cases: {len(calls):,} calls of {AWS_CALL_S} s each, in {taken_s:.1f} s")
    print(f"That is with {used_s:.1f} s of CPU, the local tables' included")
    return len(done["approved"]) == 100 and taken_s <= MOST_ACCEPTANCE_S


def bundle(folder):
    """Nine documents of 20 MB that do not compress. The upload goes to a file, a part at a time."""
    saved, peaks = folder / "bundle.zip", []

    def save(call, proceed):
        if call.operation != "PutObject" or not call.params["Key"].endswith(".zip"):
            return proceed()
        with saved.open("wb") as file:
            shutil.copyfileobj(call.params["Body"], file)
        return {}

    @contextmanager
    def traced():
        tracemalloc.start()
        yield
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()

    with Stack(folder / "home") as stack:
        stack.run(REQUEST | {"reference": "one"})
        for number in range(9):
            picture = b"\x89PNG\r\n\x1a\n" + random.Random(number).randbytes(20_000_000)
            attach_file(stack.client, "one", f"{number}.png", picture)
        stack.around = save
        with traced():
            made = stack.client.post(path("customers", "one", "exports"), format="bundle")
    with traced(), saved.open("rb") as file:
        assert not verify_bundle(file, made["digest"]).mismatches
    print(
        f"A bundle of {saved.stat().st_size / 1e6:.0f} MB: {peaks[0]:.0f} to build, {peaks[1]:.0f} to verify"
    )
    return max(peaks) <= MOST_MB


def main(names):
    parts = {part.__name__: part for part in (directors, history, book, acceptance, bundle)}
    missed = []
    for name in names or parts:
        with tempfile.TemporaryDirectory() as folder:
            if not parts[name](Path(folder)):
                missed.append(name)
    return f"Missed: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
