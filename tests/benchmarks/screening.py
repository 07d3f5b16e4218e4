"""Measures screening on the real lists: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.screening`."""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from kyb.screening.entry import Entry
from kyb.screening.index import Index
from tests.benchmarks import screening_queries as generate
from tests.benchmarks import screening_sets as sets
from tests.benchmarks.screening_matchers import kyb_matcher, rapidfuzz_scan
from tests.benchmarks.screening_queries import PARTS, Query, half
from tests.benchmarks.screening_scripts import writing_targets
from tests.benchmarks.screening_speed import speed_targets, verdict
from tests.screening.reference import FILES, edition, table


def matchers(entries):
    return {"kyb": kyb_matcher(Index.build(entries)), "rapidfuzz": rapidfuzz_scan(entries)}


def raised(title, queries, compared):
    """How many names kyb raised: a listed one on its own entry, or an unlisted one on any."""
    counts = {name: sum(1 for query in queries if is_raised(query, own)) for name, own in compared.items()}
    print(f"  {title:44}", *(f"{name} {count:4} " for name, count in counts.items()), f"of {len(queries)}")
    return counts["kyb"]


def raised_in_parts(title, queries_by_part, compared):
    return sum(raised(f"{title}, {part}", queries, compared) for part, queries in queries_by_part.items())


def is_raised(query, matcher):
    alerts = matcher(query)
    return query.expected_id in alerts if query.expected_id else bool(alerts)


def where(queries_by_part, is_wanted):
    return {part: list(filter(is_wanted, queries)) for part, queries in queries_by_part.items()}


def alias_targets(reference, entries):
    print("OFAC's aliases found, against its primary names alone")
    compared = matchers(sets.first_names_only(entries))
    aliases = {part: sets.real_aliases(reference, part) for part in PARTS}
    people = raised_in_parts("people", where(aliases, lambda query: query.kind == "person"), compared)
    companies = raised_in_parts("companies", where(aliases, lambda query: query.kind == "company"), compared)
    return {"650 people found": people >= 650, "570 companies found": companies >= 570}


def people_targets(reference, compared):
    print("False alerts on real people")
    dated = {part: sets.real_people(reference, part) for part in PARTS}
    undated = {part: [query._replace(birth_date=None) for query in own] for part, own in dated.items()}
    return {
        "22 false alerts on people": raised_in_parts("by name alone", undated, compared) <= 22,
        "3 with a birth year": raised_in_parts("with the birth year", dated, compared) <= 3,
    }


def generated_targets(reference, editions, compared):
    print("Distorted listed names found, and false alerts on real companies")
    given = {"tuning": sets.given_queries(reference)}
    other = {part: sets.other_queries(reference, editions, part) for part in PARTS}
    found = raised_in_parts("queries.csv, listed", where(given, _is_listed), compared)
    false = raised_in_parts("queries.csv, unlisted", where(given, _is_unlisted), compared)
    raised_in_parts("other entries", where(other, _is_listed), compared)
    others = where(other, _is_unlisted)
    other_false = {part: raised(f"other companies, {part}", others[part], compared) for part in PARTS}
    return {
        "247 found": found >= 247,
        "4 false alerts": false <= 4,
        "15 false alerts on other companies": other_false["held back"] <= 15,
    }


def _is_listed(query):
    return bool(query.expected_id)


def _is_unlisted(query):
    return not query.expected_id


def script_targets(entries):
    print("The UN's names in their own scripts found, against its Latin names")
    latin, queries = generate.in_own_script(entries)
    compared, found = {"kyb": kyb_matcher(Index.build(latin))}, {}
    for script, part in sorted({(query.variation, half(query.expected_id)) for query in queries}):
        chosen = [query for query in queries if (query.variation, half(query.expected_id)) == (script, part)]
        found[script, part] = raised(f"{script}, {part}", chosen, compared)
    arabic = [query for query in queries if query.variation == "Arabic"]
    in_latin = {entry.id: entry.names[0] for entry in latin}
    spelt_in_latin = [query._replace(name=in_latin[query.expected_id]) for query in arabic]
    for title, chosen in (("in Arabic script", arabic), ("in Latin letters", spelt_in_latin)):
        others = sum(len(compared["kyb"](query) - {query.expected_id}) for query in chosen)
        print(f"  Alerts on other entries, {title}: {others} for {len(chosen)} names")
    return {"178 in Arabic script": found["Arabic", "held back"] >= 178}


def pair_targets(pairs):
    print("names/pairs.csv")
    f1s = {}
    for origin in ("nomenklatura", "yente", "generated"):
        rows = [row for row in pairs if row["origin"].startswith(origin)]
        counts = Counter((row["match"].lower() == "true", pair_matches(row)) for row in rows)
        right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
        f1 = f1s[origin] = 2 * right / (2 * right + wrong + missed)
        print(f"  {origin:44} F1 {f1:.3f}: {right} found, {missed} missed, {wrong} false of {len(rows)}")
    return {"F1 above 0.827": f1s["nomenklatura"] > 0.827}


def pair_matches(row):
    index = Index.build([Entry(id="1", kind=row["kind"], names=(row["candidate"],))])
    return is_raised(Query(row["query"], row["kind"]), kyb_matcher(index))


def common_names(compared):
    print("Alerts on common personal names")
    people, rng = generate.common_people(), random.Random(2)
    for group in dict.fromkeys(query.variation for query in people):
        raised(group, [query for query in people if query.variation == group], compared)
    raised("all", people, compared)
    dated = [query._replace(birth_date=str(rng.randrange(1950, 2000))) for query in people]
    raised("all, with a random birth year", dated, compared)


def accuracy_targets(reference):
    editions = {name: edition(reference, name) for name in FILES}
    compared = matchers(editions["ofac_sdn"].entries)
    common_names(compared)
    return {
        **alias_targets(reference, editions["ofac_sdn"].entries),
        **people_targets(reference, compared),
        **generated_targets(reference, editions, compared),
        **writing_targets(editions["ofac_sdn"].entries, compared["kyb"]),
        **script_targets(editions["un"].entries),
        **pair_targets(table(reference, "names/pairs.csv")),
    }


def main():
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    with tempfile.TemporaryDirectory() as folder:
        return verdict(accuracy_targets(reference) | speed_targets(reference, Path(folder)))


if __name__ == "__main__":
    sys.exit(main())
