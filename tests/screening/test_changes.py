import random

import pytest

from kyb.domain.run.party import Party
from kyb.screening.changes import changes_between
from kyb.screening.entry import Edition, Entry, Number
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import install, open_edition
from kyb.storage.lists import FolderStore


class World:
    """Names dealt from so few words that a change to the list makes some of them rarer or commoner."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.words = [self._word() for _ in range(60)] + ["trading", "global", "ali", "ivan", "of"]

    def _word(self):
        syllables = range(self.rng.randint(1, 4))
        return "".join(self.rng.choice("bdklmnrstvz") + self.rng.choice("aeiou") for _ in syllables)

    def entry(self, number):
        kind = self.rng.choice(["person", "company"])
        names = [" ".join(self.rng.sample(self.words, self.rng.randint(1, 4))) for _ in range(2)]
        return Entry(id=str(number), kind=kind, names=names, numbers=[Number(number=f"77{number:08}")])

    def party(self, entries):
        entry = self.rng.choice(entries)
        words = self.rng.choice(entry.names).split()
        at, other = self.rng.randrange(len(words)), self.rng.choice([*self.words, "ltd"])
        variants = (
            words,
            words[::-1],
            [*words, other],
            [*words[:at], other, *words[at + 1 :]],
            [*words[:at], words[at][:-1] + "y", *words[at + 1 :]],
            ["".join(words[:2]), *words[2:]],
        )
        number = self.rng.choice([None] * 9 + [self.rng.choice(entries).numbers[0].number])
        kind = self.rng.choice([entry.kind, "other"])
        return Party(id="p", name=" ".join(self.rng.choice(variants)), kind=kind, number=number)


@pytest.mark.parametrize("seed", range(4))
def test_the_changes_give_just_the_hits_that_a_full_screening_would_add_or_alter(tmp_path, seed):
    world, store = World(seed), FolderStore(tmp_path)
    before = [world.entry(number) for number in range(80)]
    after = before[3:75] + [world.entry(number) for number in range(75, 86)]
    versions = [install(store, "ofac_sdn", Edition(entries)).version for entries in (before, after)]
    earlier, later = (open_edition(store, "ofac_sdn", version) for version in versions)

    changes = changes_between(store, "ofac_sdn", *versions)

    touched, found = {after[position].id for position in changes.positions}, 0
    assert {entry.id for entry in after[-11:]} <= touched < later.ids()
    for party in [world.party(after) for _ in range(100)]:
        was = {hit.entry_id: hit for hit in find_hits(party, "ofac_sdn", earlier)}
        expected = {hit.entry_id: hit for hit in find_hits(party, "ofac_sdn", later)}
        kept = {key: hit for key, hit in was.items() if key in later.ids() - touched}
        new = {hit.entry_id: hit for hit in changes.hits(party)}
        assert kept | new == expected
        found += len(new)
    assert found > 10


def test_an_edition_that_cannot_be_read_gives_no_changes(tmp_path):
    store = FolderStore(tmp_path)
    version = install(store, "ofac_sdn", Edition([World(0).entry(1)])).version
    assert changes_between(store, "ofac_sdn", "lost", version) is None


def test_a_word_that_becomes_commoner_makes_a_hit_for_a_party_that_lacks_it(tmp_path):
    store, party = FolderStore(tmp_path), Party(id="p", name="Dravenk Tymu Tymur", kind="person")
    before = [Entry(id="1", kind="person", names=["DRAVENKO, Tymur Zorvik"])]
    after = before + [Entry(id=f"n{at}", kind="person", names=[f"Zorvik Other{at}"]) for at in range(11)]
    earlier, later = (install(store, "un", Edition(entries)).version for entries in (before, after))

    assert not find_hits(party, "un", open_edition(store, "un", earlier))
    assert [hit.entry_id for hit in changes_between(store, "un", earlier, later).hits(party)] == ["1"]


@pytest.mark.parametrize("ids", [[], ["1", 'a,"kind":"person"', "\\", "é\n"]])
def test_a_stored_list_gives_its_ids_whatever_they_hold(ids):
    index = Index.build([Entry(id=own, kind="person", names=["Ida Roe"]) for own in ids])
    assert Index.load(index.dump()).ids() == set(ids)
