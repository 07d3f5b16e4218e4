"""An entry that is looked up in the index of parties finds those whom a full screening would hit."""

import random

import pytest

from kyb.domain.run.party import Party
from kyb.screening.entry import Entry, Number
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.parties import postings
from kyb.screening.parties.filing import Filing
from kyb.screening.parties.lookup import Wanted
from kyb.screening.parties.postings import Postings
from tests.screening.examples import OTHER, SAME
from tests.screening.test_changes import World
from tests.screening.test_writings import CASES


def hit_and_found(entries, parties):
    """Pairs of an entry and a party's place. Each entry is looked up alone, so that none hides a miss."""
    index, filing = Index.build(entries), Filing()
    for owner, party in enumerate(parties):
        filing.add(party, owner)
    filed = Postings(filing.postings.pack())
    hit = {(it.entry_id, at) for at, party in enumerate(parties) for it in find_hits(party, "un", index)}
    found = {
        (entry.id, owner)
        for position, entry in enumerate(entries)
        for owner in Wanted(index.only({position})).owners_in(filed)
    }
    return hit, found


def garbled(rng, name):
    at, letter = rng.randrange(len(name)), rng.choice("aeiouhkrs ")
    before, after = name[:at], name[at + 1 :]
    slips = (before + after, before + letter + after, before + letter + name[at:], name.replace(" ", "", 1))
    return rng.choice((*slips, f"{name}sky", f"{name} {name}"))


@pytest.mark.parametrize("seed", range(3))
def test_random_names_and_numbers(seed):
    world = World(seed)
    entries = [world.entry(number) for number in range(25)]
    parties = [world.party(entries) for _ in range(150)]
    parties = [it.model_copy(update={"name": garbled(world.rng, it.name)}) for it in parties[50:]] + parties[
        :50
    ]
    hit, found = hit_and_found(entries, parties)
    assert len(hit) > 80
    assert hit <= found
    # The rest are people whose number, though it is an entry's, raises no hit.
    assert all(parties[owner].number for _, owner in found - hit)


def test_every_example_of_a_spelling_and_a_script():
    written = {}
    for listed, *names in CASES:
        written.setdefault((listed, "person"), []).extend(names)
    for kind in SAME:
        for listed, names in (*SAME[kind].items(), *OTHER[kind].items()):
            written.setdefault((listed, kind), []).extend(names)
    entries = [Entry(id=f"{kind} {listed}", kind=kind, names=[listed]) for listed, kind in written]
    parties = [Party(id="p", name=name, kind=kind) for (_, kind), names in written.items() for name in names]
    hit, found = hit_and_found(entries, parties)
    assert len(hit) > 100
    assert found == hit


@pytest.mark.parametrize(
    "details",
    [
        {"name": "Sparrowhawk", "birth_date": "1961-04-02"},
        {"name": "Ada Whitlock", "other_names": ("Tymur Dravenko",)},
        {"name": "Tymur Dravenko", "kind": "company"},
        {"name": "Zorvik Maritime Company", "kind": "person"},
        {"name": "Ratko Zlatiæ"},
        {"name": "Larkholme Ltd", "kind": "company", "lei": "5299 00T8BM49AURSDO55"},
    ],
    ids=["weak alias", "former name", "sole trader", "declared as a person", "misread", "LEI"],
)
def test_a_hit_that_does_not_come_from_the_party_s_plain_name(details):
    aliases = {"weak_aliases": ["Sparrowhawk"], "birth_dates": ["1961-04-02"]}
    lei = Number(number="529900T8BM49AURSDO55")
    entries = [
        Entry(id="1", kind="person", names=["DRAVENKO, Tymur"], **aliases),
        Entry(id="2", kind="company", names=["Zorvik Maritime Limited"], numbers=[lei]),
        Entry(id="3", kind="person", names=["ZLATIC, Ratko"]),
    ]
    parties = [Party(**{"id": "p", "kind": "person"} | details), Party(id="q", name="Ida Roe", kind="person")]
    hit, found = hit_and_found(entries, parties)
    assert len(hit) == 1
    assert found == hit


@pytest.mark.parametrize("seed", range(3))
def test_postings_give_back_what_was_added_whatever_the_runs_and_blocks(monkeypatch, seed):
    monkeypatch.setattr(postings, "_MOST_LOOSE_KEYS", 40)
    rng, new, added = random.Random(seed), postings.NewPostings(), {}
    words = ["", "a", "ab", 'a"', "a,", "a\t", "a\n", "a\r", "é", "\U0001f600", 1, 10, 11]
    for _ in range(1500):
        key, value = tuple(rng.choices(words[1:], k=2)), rng.choice([*words, "x" * 900, ["\t\n", 2]])
        new.add(key, value)
        added.setdefault(key, []).append(value)
    filed = Postings(new.pack())
    for first in words:
        own = {second: added[first, second] for second in words if (first, second) in added}
        assert dict(filed.under(first)) == own
        assert [filed.get(first, it) for it in words] == [own.get(it, []) for it in words]
    assert Postings(postings.NewPostings().pack()).get("a") == []
