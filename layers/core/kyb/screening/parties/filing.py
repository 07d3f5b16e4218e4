"""Files parties, by searching an empty list for each word and noting what the matcher looks up."""

from collections.abc import Iterator
from itertools import pairwise

from kyb.domain.run.party import Party
from kyb.screening.matching.finder import Finder, bulk_of, same_keys, whole_keys
from kyb.screening.matching.lexicon import Lexicon
from kyb.screening.matching.search import Lookup, WritingLookup, lookups
from kyb.screening.matching.searched import searched_names
from kyb.screening.matching.spelling import STEM_LENGTH, consonants, sound
from kyb.screening.matching.transcription import Transcription, beginnings
from kyb.screening.matching.vocabulary import NameKind
from kyb.screening.matching.writings import writing_called
from kyb.screening.numbers import number_key
from kyb.screening.parties.postings import Key, NewPostings

ROMANISED = ("plain", "rough")


class Filing:
    def __init__(self) -> None:
        self.postings = NewPostings()
        self.names = 0
        self._words: set[tuple[NameKind, str, str]] = set()

    def add(self, party: Party, owner: int) -> None:
        """`owner` is what a look-up gives for this party."""
        for number in party.numbers:
            self.postings.add(("number", number_key(number)), owner)
        for _, spelling, own_kind in searched_names(party):
            self.postings.add(("name", self.names), spelling, own_kind, owner)
            for key in {
                key for lookup in lookups(spelling, own_kind) for key in self._keys(spelling, lookup)
            }:
                self.postings.add(key, self.names)
            self.names += 1

    def _keys(self, written: str, lookup: Lookup | WritingLookup) -> Iterator[Key]:
        if isinstance(lookup, WritingLookup):
            read = Transcription(written, lookup.writing, [])
            for position, word in enumerate(read.letters):
                yield (
                    *self._word(lookup.listed_kind, lookup.writing.title, word),
                    position,
                    read.one_word_tells,
                )
            return
        for words in lookup.variants:
            yield from (("whole", whole) for whole in whole_keys(words))
            if not lookup.is_exact:
                yield from self._romanised(lookup, words)

    def _romanised(self, lookup: Lookup, words: tuple[str, ...]) -> Iterator[Key]:
        kind, way = lookup.listed_kind, "rough" if lookup.rough else "plain"
        bulks = tuple(filter(None, (bulk_of(word, kind, lookup.rough) for word in words)))
        for position, word in enumerate(dict.fromkeys(words)):
            yield *self._word(kind, way, word), position, bulks
        for position, pair in enumerate(pairwise(words), len(words)):
            noted = _NotingLexicon()
            Finder(kind, {}, {}, noted).joined(*pair)
            if not noted.compared:
                noted.with_other_vowels(sound("".join(pair)), edits=0)
            for key, bucket, edits in noted.compared:
                place = way, " ".join(pair), position, bulks, self.names
                self.postings.add((kind, "joined", bucket, edits), key, place)

    def _word(self, kind: NameKind, way: str, word: str) -> Key:
        """Files it when it is first met."""
        if (kind, way, word) not in self._words:
            self._words.add((kind, way, word))
            noted = _NotingLexicon()
            if way in ROMANISED:
                Finder(kind, {}, {}, noted).reach(word, way == "rough")
                noted.looked_up.update(("key", key) for key in same_keys(word, kind))
            else:
                writing = writing_called(way)
                noted.looked_up.update(("start", it) for it in beginnings(writing.letters(word), writing))
            for look_up in noted.looked_up:
                self.postings.add((kind, *look_up), (way, word))
            for key, bucket, edits in noted.compared:
                self.postings.add((kind, "near", bucket, edits), key, (way, word))
        return kind, "word", way, word


class _NotingLexicon(Lexicon):
    def __init__(self) -> None:
        super().__init__({})
        self.looked_up: set[Key] = set()
        self.compared: set[tuple[str, str, int]] = set()

    def near(self, key: str, bucket: str, edits: int) -> list[str]:
        self.compared.add((key, bucket, edits))
        return []

    def with_consonants_of(self, key: str) -> list[str]:
        self.looked_up.add(("consonants", consonants(key)))
        return []

    def with_stem_of(self, key: str) -> list[str]:
        self.looked_up.add(("stem", key[:STEM_LENGTH]))
        return []
