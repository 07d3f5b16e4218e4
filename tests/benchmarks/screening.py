"""Measures screening on the real lists: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.screening`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from kyb.domain.party import Party
from kyb.screening.entry import Edition, Entry
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import install
from kyb.storage.lists import FolderStore
from tests.benchmarks import screening_queries as generate
from tests.benchmarks.screening_queries import Query, half
from tests.screening.reference import FILES, edition, table

# A process of its own, so that nothing is warm and its peak memory is that of the lists and the code.
_OPEN = """
import pathlib, re, sys, time
from kyb.domain.party import Party
from kyb.screening.screen import screen
from kyb.storage.lists import FolderStore
started = time.process_time()
party = Party(id="p", name="Example Trading", kind="other")
lists = screen([party], FolderStore(pathlib.Path(sys.argv[1])), sys.argv[2:]).lists
assert all(version.status == "current" for version in lists)
print(time.process_time() - started, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def alerts(query, index, birth_date=None):
    party = Party(id="p", name=query.name, kind=query.kind, birth_date=birth_date)
    return {hit.entry_id for hit in find_hits(party, "ofac_sdn", index) if hit.status != "discounted"}


def rapidfuzz_scan(entries):
    """Its names are prepared beforehand, as the index's are."""
    ids, names = {"person": [], "company": []}, {"person": [], "company": []}
    for entry in entries:
        for name in entry.names if entry.kind in names else ():
            ids[entry.kind].append(entry.id)
            names[entry.kind].append(default_process(name))

    def scan(query):
        options = {"scorer": fuzz.token_sort_ratio, "score_cutoff": 85, "limit": None}
        found = process.extract(default_process(query.name), names[query.kind], **options)
        return {ids[query.kind][position] for _, _, position in found}

    return scan


def measure(title, queries, matcher):
    started = time.process_time()
    results = [(query, matcher(query)) for query in queries]
    cpu_ms = (time.process_time() - started) * 1000 / len(queries)
    listed = [query.expected_id in ids for query, ids in results if query.expected_id]
    unlisted = [bool(ids) for query, ids in results if not query.expected_id]
    found, false = f"{sum(listed)}/{len(listed)}", f"{sum(unlisted)}/{len(unlisted)}"
    print(f"  {title:34} found {found:>9}   false alerts {false:>8}   {cpu_ms:5.2f} CPU ms a name")
    return sum(listed), sum(unlisted), cpu_ms


def pair_matches(row):
    index = Index.build([Entry(id="1", kind=row["kind"], names=(row["candidate"],))])
    return bool(alerts(Query(row["query"], row["kind"]), index))


def pairs_f1(title, rows):
    counts = Counter((row["match"].lower() == "true", pair_matches(row)) for row in rows)
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    f1 = 2 * right / (2 * right + wrong + missed)
    print(f"  {title:34} F1 {f1:.3f}   {right} found, {missed} missed, {wrong} false of {len(rows)} pairs")
    return f1


def opening(title, editions):
    with tempfile.TemporaryDirectory() as folder:
        for name, own in editions.items():
            install(FolderStore(Path(folder)), name, own)
        stored_mb = sum(file.stat().st_size for file in Path(folder).rglob("*.zip")) / 1e6
        command = [sys.executable, "-c", _OPEN, folder, *editions]
        runs = sorted(tuple(map(float, subprocess.check_output(command).split())) for _ in range(3))
    cpu_s, peak_mb = runs[1][0], runs[1][1] / 1024
    entries = sum(len(own.entries) for own in editions.values())
    print(
        f"  {title:34} {entries:7} entries, {stored_mb:4.1f} MB stored, {cpu_s:.2f} CPU s, {peak_mb:.0f} MB"
    )
    return cpu_s, peak_mb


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


def generated_sets(reference, editions, given, index):
    entries = editions["ofac_sdn"].entries
    used = {query.expected_id for query in given} | {query.name for query in given}
    everyone = [entry for own in editions.values() for entry in own.entries]
    companies = [row for row in table(reference, "names/companies_origin.csv") if row["name"] not in used]
    queries = generate.distorted([entry for entry in entries if entry.id not in used])
    queries += generate.unlisted(companies, everyone)
    print("Other entries and other real companies, against ofac_sdn")
    for part in ("tuning", "held out"):
        chosen = [query for query in queries if half(query.expected_id or query.name) == part]
        measure(f"kyb, {part}", chosen, lambda query: alerts(query, index))
    measure("rapidfuzz scan, held out", chosen, rapidfuzz_scan(entries))

    print("The UN's names in their own scripts, against its Latin names")
    latin, queries = generate.in_own_script(editions["un"].entries)
    un = Index.build(latin)
    for part, script in sorted({(half(query.expected_id), query.variation) for query in queries}):
        chosen = [query for query in queries if (half(query.expected_id), query.variation) == (part, script)]
        measure(f"{script}, {part}", chosen, lambda query: alerts(query, un))


def common_names(entries, index):
    print("Common personal names that raise an alert on ofac_sdn: name alone, with a birth year, rapidfuzz")
    people, rng, scan = generate.common_people(), random.Random(2), rapidfuzz_scan(entries)
    counts = Counter()
    for query in people:
        found = alerts(query, index), alerts(query, index, str(rng.randrange(1950, 2000))), scan(query)
        counts.update((group, at) for group in (query.variation, "all") for at in range(3) if found[at])
    sizes = Counter(query.variation for query in people) + Counter(all=len(people))
    for group, size in sizes.items():
        print(f"  {group:34}", *(f"{counts[group, at]:4}" for at in range(3)), f" of {size}")


def main():
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    editions = {name: edition(reference, name) for name in FILES}
    entries = editions["ofac_sdn"].entries
    index, given = Index.build(entries), [Query(**row) for row in table(reference, "screening/queries.csv")]

    print("screening/queries.csv, against ofac_sdn")
    found, false, cpu_ms = measure("kyb", given, lambda query: alerts(query, index))
    _, _, scan_ms = measure("rapidfuzz scan", given, rapidfuzz_scan(entries))
    generated_sets(reference, editions, given, index)

    print("names/pairs.csv")
    pairs = table(reference, "names/pairs.csv")
    f1s = {
        origin: pairs_f1(origin, [row for row in pairs if row["origin"].startswith(origin)])
        for origin in ("nomenklatura", "yente", "generated")
    }
    common_names(entries, index)

    print("Opening the index and screening one name, in a new process (median of three)")
    # No whole EU list is at hand. The UK's is about as long, and stands in for it.
    open_s, peak_mb = opening("all five lists", editions | {"eu": editions["uk"]})
    longer = ten_times(entries)
    once = opening("ofac_sdn", {"ofac_sdn": editions["ofac_sdn"]})
    tenfold = opening("ofac_sdn ten times as long", {"ofac_sdn": Edition(longer)})
    long_index = Index.build(longer)
    _, _, long_ms = measure("queries.csv on the longer list", given, lambda query: alerts(query, long_index))

    targets = {
        "247 found": found >= 247,
        "4 false alerts": false <= 4,
        "faster than the scan": cpu_ms < scan_ms,
        "F1 above 0.827": f1s["nomenklatura"] > 0.827,
        "opens in 0.5 s and 150 MB": open_s < 0.5 and peak_mb < 150,
        "ten times the list at ten times the cost": all(
            long <= 10 * short for long, short in zip((*tenfold, long_ms), (*once, cpu_ms), strict=True)
        ),
    }
    missed = [target for target, met in targets.items() if not met]
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
