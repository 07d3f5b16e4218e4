"""The matchers that are measured. Each gives the ids of the entries on which a name raises an alert."""

from bisect import bisect_left, bisect_right

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel
from rapidfuzz.utils import default_process

from kyb.domain.run.party import Party
from kyb.screening.hits import find_hits


def kyb_matcher(index):
    def alerts(query):
        party = Party(id="p", name=query.name, kind=query.kind, birth_date=query.birth_date)
        return {hit.entry_id for hit in find_hits(party, "ofac_sdn", index) if hit.status != "discounted"}

    return alerts


def rapidfuzz_scan(entries):
    """`token_sort_ratio` of 85 or more. Each listed name is split and sorted only once."""
    ids, names = {"person": [], "company": []}, {"person": [], "company": []}
    for entry in entries:
        for name in entry.names if entry.kind in names else ():
            ids[entry.kind].append(entry.id)
            names[entry.kind].append(_sorted_words(name))

    def alerts(query):
        asked = _sorted_words(query.name)
        found = process.extract(asked, names[query.kind], scorer=fuzz.ratio, score_cutoff=85, limit=None)
        return {ids[query.kind][position] for _, _, position in found}

    return alerts


def scan_by_length(entries):
    """The same alerts as the scan, at its fastest for one name: it skips the lengths that cannot score 85."""
    listed = [(_sorted_words(name), entry) for entry in entries for name in entry.names]
    listed.sort(key=lambda each: len(each[0]))
    ids, names = {"person": [], "company": []}, {"person": [], "company": []}
    for name, entry in listed:
        if entry.kind in names:
            ids[entry.kind].append(entry.id)
            # Sorted again, so that names of one length lie together in memory.
            names[entry.kind].append(_sorted_words(name))

    def alerts(query):
        asked, own = _sorted_words(query.name), names[query.kind]
        start = bisect_left(own, len(asked) * 85 / 115, key=len)
        end = bisect_right(own, len(asked) * 115 / 85, key=len)
        scorer = Indel.normalized_similarity
        found = process.extract(asked, own[start:end], scorer=scorer, score_cutoff=0.8499, limit=None)
        return {ids[query.kind][start + position] for _, _, position in found}

    return alerts


def _sorted_words(name):
    return " ".join(sorted(default_process(name).split()))
