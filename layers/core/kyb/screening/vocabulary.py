"""What the matcher knows about words before it has seen any list."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

NameKind = Literal["person", "company"]


@dataclass(frozen=True)
class Vocabulary:
    """The groups are explained in vocabulary.toml. Each includes the synonyms of its words."""

    fillers: frozenset[str]
    titles: frozenset[str]
    loose: frozenset[str]
    generic: frozenset[str]
    synonyms: dict[str, str]

    def standard(self, word: str) -> str:
        return self.synonyms.get(word, word)


@cache
def vocabulary(kind: NameKind) -> Vocabulary:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    lines = [line.split() for line in data["synonyms"][kind].splitlines()]
    synonyms = {other: line[0] for line in lines for other in line[1:]}

    def group(name: str) -> frozenset[str]:
        members = frozenset(data[kind].get(name, "").split())
        return members | {other for other, word in synonyms.items() if word in members}

    return Vocabulary(
        group("fillers") | group("titles"), group("titles"), group("loose"), group("generic"), synonyms
    )
