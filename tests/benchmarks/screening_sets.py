"""The labelled names that the weights are fitted to. No name of a held-back part is among them."""

import random
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from kyb.domain.identity.legal_forms import words
from kyb.screening.entry import Entry
from kyb.screening.index import Index
from tests.benchmarks import screening_queries as generate
from tests.benchmarks.screening_queries import Query, half, spoken, third
from tests.screening.examples import OTHER, SAME, cases
from tests.screening.reference import FILES, edition, table


class Labelled(NamedTuple):
    title: str
    index: Index
    queries: list[Query]


def real_aliases(reference, part):
    rows = table(reference, "screening/real_aliases.csv")
    return [Query(**row) for row in rows if third(row["expected_id"]) == part]


def real_people(reference, part):
    return [
        Query(**row) for row in table(reference, "screening/real_people.csv") if third(row["name"]) == part
    ]


def given_queries(reference):
    return [Query(**row) for row in table(reference, "screening/queries.csv")]


def other_queries(reference, editions, part):
    """Distortions of the entries that queries.csv leaves alone, and the real companies that it leaves out."""
    used = {key for query in given_queries(reference) for key in (query.expected_id, query.name)}
    everyone = [entry for own in editions.values() for entry in own.entries]
    companies = [row for row in table(reference, "names/companies_origin.csv") if row["name"] not in used]
    queries = generate.distorted([entry for entry in editions["ofac_sdn"].entries if entry.id not in used])
    queries += generate.unlisted(companies, everyone)
    return [query for query in queries if half(query.expected_id or query.name) == part]


def first_names_only(entries):
    return [entry.model_copy(update={"names": entry.names[:1]}) for entry in entries]


def other_aliases(entries, ofac_entries):
    """Another list's aliases, less those that OFAC has too, which may be held back."""
    ofac_aliases = {frozenset(words(name)) for entry in ofac_entries for name in entry.names[1:]}
    return [
        Query(spoken(alias, entry.kind), entry.kind, entry.id)
        for entry in entries
        for alias in entry.names[1:4]
        if entry.kind != "craft"
        and frozenset(words(alias)) not in ofac_aliases
        and fuzz.token_sort_ratio(alias, entry.names[0], processor=default_process) >= 60
    ]


def namesakes(entries):
    """Listed parties are each other's hardest cases: they share given names, patronymics and trades."""
    chosen = random.Random(3).sample([entry for entry in entries if entry.kind != "craft"], 5000)
    return [Query(spoken(entry.names[0], entry.kind), entry.kind, own_id=entry.id) for entry in chosen]


def labelled_sets(reference):
    editions = {name: edition(reference, name) for name in FILES}
    ofac, uk = editions["ofac_sdn"].entries, editions["uk"].entries
    whole, bare = Index.build(ofac), Index.build(first_names_only(ofac))
    queries = [*given_queries(reference), *other_queries(reference, editions, "tuning")]
    unlisted = [*real_people(reference, "tuning"), *(query for query in queries if not query.expected_id)]
    return [
        Labelled("aliases", bare, real_aliases(reference, "tuning")),
        Labelled("other aliases", Index.build(first_names_only(uk)), other_aliases(uk, ofac)),
        Labelled("distorted", bare, [query for query in queries if query.expected_id]),
        Labelled("unlisted", whole, unlisted),
        Labelled("unlisted", Index.build(uk), unlisted),
        Labelled("namesakes", bare, namesakes(ofac)),
        *examples(SAME, expected_id="1"),
        *examples(OTHER, expected_id=""),
    ]


def examples(table, expected_id):
    for kind, listed, name in cases(table):
        index = Index.build([Entry(id="1", kind=kind, names=[listed])])
        yield Labelled("examples", index, [Query(name, kind, expected_id)])
