"""Times screening on the real lists: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.screening_speed`.

Each timing has a new process, so that no word has been seen before and the peak memory is the lists' own.
"""

import multiprocessing
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kyb.screening.entry import Edition
from kyb.screening.library import install, open_list
from kyb.storage.lists import FolderStore
from tests.benchmarks.screening_matchers import kyb_matcher, rapidfuzz_scan, scan_by_length
from tests.benchmarks.screening_sets import given_queries, other_queries, real_people
from tests.screening.reference import FILES, edition

RUNS = 5
SCANS = {"scan": rapidfuzz_scan, "scan by length": scan_by_length}
_OPEN = """
import pathlib, sys, time
from kyb.domain.run.party import Party
from kyb.screening.screen import screen
from kyb.storage.lists import FolderStore
started = time.process_time()
party = Party(id="p", name="Example Trading", kind="other")
lists = screen([party], FolderStore(pathlib.Path(sys.argv[1])), sys.argv[2:]).lists
assert all(version.status == "current" for version in lists)
print(time.process_time() - started, open("/proc/self/status").read())
"""


def ten_times(entries):
    """Nine more lists of the same words dealt into new names, so that each word is ten times as frequent."""
    rng, longer = random.Random(10), list(entries)
    for kind in ("person", "company", "craft"):
        own = [entry for entry in entries if entry.kind == kind]
        words = [word for entry in own for name in entry.names for word in name.split()]
        for copy in range(9):
            for entry in own:
                names = tuple(" ".join(rng.choices(words, k=len(name.split()))) for name in entry.names)
                longer.append(entry.model_copy(update={"id": f"{entry.id}-{copy}", "names": names}))
    return longer


def opening(title, folder, editions):
    """Stores the lists. Gives the CPU seconds and the megabytes of opening them and screening one name."""
    for name, own in editions.items():
        install(FolderStore(folder), name, own)
    command = [sys.executable, "-c", _OPEN, folder, *editions]
    outputs = [subprocess.check_output(command, text=True) for _ in range(RUNS)]
    cpu_s = statistics.median(float(output.split()[0]) for output in outputs)
    peak_mb = max(int(re.search(r"VmHWM:\s*(\d+)", output)[1]) for output in outputs) / 1024
    entries = sum(len(own.entries) for own in editions.values())
    print(f"  {title:34} {entries:7} entries, {cpu_s:.2f} CPU s, {peak_mb:.0f} MB")
    return cpu_s, peak_mb


def cpu_ms(matcher_name, folder, queries, earlier=()):
    """The earlier queries are screened first, and are not timed."""
    _, index = open_list(FolderStore(folder), "ofac_sdn")
    if matcher_name == "kyb":
        alerts = kyb_matcher(index)
    else:
        alerts = SCANS[matcher_name](map(index.entry, range(len(index.lines))))
    for query in earlier:
        alerts(query)
    started = time.process_time()
    for query in queries:
        alerts(query)
    return (time.process_time() - started) * 1000 / len(queries)


def side_by_side(timings):
    """They take turns, so that a busy moment on the machine falls on all alike."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        runs = [[pool.apply(cpu_ms, timing) for timing in timings.values()] for _ in range(RUNS)]
    medians = dict(zip(timings, map(statistics.median, zip(*runs, strict=True)), strict=True))
    for title, median in medians.items():
        print(f"  {title:34} {median:.2f}")
    return medians


def speed_targets(reference, scratch):
    editions = {name: edition(reference, name) for name in FILES}
    ofac, longer = editions["ofac_sdn"], Edition(ten_times(editions["ofac_sdn"].entries))
    print(f"Opening the lists and screening one name (median of {RUNS})")
    # No whole EU list is at hand. The UK's is about as long, and stands in for it.
    open_s, peak_mb = opening("all five lists", scratch / "all", editions | {"eu": editions["uk"]})
    opening("ofac_sdn", scratch / "once", {"ofac_sdn": ofac})
    opening("ofac_sdn ten times as long", scratch / "long", {"ofac_sdn": longer})

    print(f"CPU ms a name (median of {RUNS})")
    given, once = given_queries(reference), scratch / "once"
    companies = [query for query in other_queries(reference, editions, "held back") if not query.expected_id]
    random.Random(1).shuffle(companies)
    # Each set, and the other names of its kind that warm the caches.
    sets = {
        "given": (given, companies[1000:3000]),
        "people": (real_people(reference, "held back"), real_people(reference, "tuning")),
        "companies": (companies[:1000], companies[1000:3000]),
    }
    timings = {
        "no kind": ("kyb", once, [query._replace(kind="other") for query in given]),
        "ten times the list": ("kyb", scratch / "long", given),
    }
    for title, (queries, earlier) in sets.items():
        timings |= {f"{title}: {matcher}": (matcher, once, queries) for matcher in ("kyb", *SCANS)}
        timings[f"{title}: kyb, warm"] = ("kyb", once, queries, earlier)
    ms = side_by_side(timings)
    return {
        **{
            f"{title}: twice as fast as the {scan}": 2 * ms[f"{title}: kyb"] <= ms[f"{title}: {scan}"]
            for title in sets
            for scan in SCANS
        },
        "no kind at twice the cost": ms["no kind"] <= 2 * ms["given: kyb"],
        "ten times the list at four times the cost": ms["ten times the list"] <= 4 * ms["given: kyb"],
        "opens in 0.5 s and 150 MB": open_s < 0.5 and peak_mb < 150,
    }


def verdict(targets):
    """The exit code."""
    if missed := [target for target, is_met in targets.items() if not is_met]:
        print(f"Missed: {', '.join(missed)}")
        return 1
    print("Every target is met.")
    return 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(verdict(speed_targets(Path(os.environ["KYB_REFERENCE_DATA"]), Path(folder))))
