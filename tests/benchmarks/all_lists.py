"""Times nine lists and a long own one: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.all_lists`."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from kyb.screening.entry import Edition, Entry
from kyb.screening.library import install
from kyb.screening.own_lists import add_own_list
from kyb.screening.readers.prose import kind_by_name
from kyb.storage.lists import FolderStore
from tests.benchmarks.screening_sets import given_queries, real_people
from tests.benchmarks.screening_speed import verdict
from tests.screening.reference import FILES, MORE_FILES, edition

OWN_NAMES = 100_000
# In a new process that has imported the screening function, so that the peak memory is that function's.
_SCREEN = """
import json, pathlib, re, sys, time
import kyb.steps.screen
from kyb.domain.run.party import Party
from kyb.domain.sources import LISTS
from kyb.screening.pointers import lists_in_use
from kyb.screening.screen import screen
from kyb.storage.lists import FolderStore
store = FolderStore(pathlib.Path(sys.argv[1]))
names = lists_in_use(store, LISTS)
parties = [Party(id=str(at), name=name, kind=kind) for at, (name, kind) in enumerate(json.load(sys.stdin))]
started = time.process_time()
assert [version.status for version in screen([], store, names).lists] == ["current"] * 10
opened = time.process_time()
for start in range(0, len(parties), 10):
    screen(parties[start : start + 10], store, names)
ms = (time.process_time() - opened) * 1000 / len(parties)
peak_kb = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(opened - started, ms, int(peak_kb) / 1024)
"""


def own_entries(editions):
    """The words of real listed names, dealt into new ones. No row says whether it is a person."""
    dice, entries = random.Random(26), []
    for kind in ("person", "company"):
        names = [it.names[0] for own in editions.values() for it in own.entries if it.kind == kind]
        words = [word for name in names for word in name.replace(",", "").split()]
        for name in dice.choices(names, k=OWN_NAMES // 2):
            dealt = " ".join(dice.choices(words, k=max(2, len(name.split()))))
            entries.append(Entry(id=str(len(entries)), kind=kind_by_name(dealt), names=(dealt,)))
    return entries


def targets(reference, folder):
    editions = {name: edition(reference, name) for name in FILES | MORE_FILES}
    # Only samples of the EU's and the Swiss list are at hand. Lists of about their lengths stand in.
    editions["eu"] = editions["uk"]
    editions["ch"] = Edition([*editions["uk"].entries, *editions["au"].entries])
    for name, own in editions.items():
        install(FolderStore(folder), name, own)
    add_own_list(FolderStore(folder), "deny", own_entries(editions))
    print(f"{sum(len(own.entries) for own in editions.values()):,} official entries, {OWN_NAMES:,} own")
    figures = []
    sets = {"companies and distorted names": given_queries, "people": lambda at: real_people(at, "held back")}
    for title, queries in sets.items():
        asked = json.dumps([(query.name, query.kind) for query in queries(reference)])
        output = subprocess.check_output([sys.executable, "-c", _SCREEN, folder], input=asked, text=True)
        open_s, ms, peak_mb = map(float, output.split())
        print(f"  {title:30} opens in {open_s:.1f} CPU s, {ms:.2f} CPU ms a name, {peak_mb:.0f} MB")
        figures.append((ms, peak_mb))
    return {
        "under 5 ms a name": all(ms < 5 for ms, _ in figures),
        "under 512 MB": all(peak_mb < 512 for _, peak_mb in figures),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(verdict(targets(Path(os.environ["KYB_REFERENCE_DATA"]), Path(scratch))))
