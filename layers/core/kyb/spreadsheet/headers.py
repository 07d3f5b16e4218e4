"""What a column holds, going by its header. The wordings are in `headers.toml`."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from anyascii import anyascii

from kyb.spreadsheet.dates import DATE_FORMAT

_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|main|primary|other|additional"
_LABELS = "one|two|three|four|five|six|i{1,3}|iv|[a-f]"
_REMARK = re.compile(r"\((iso[^()]*|required|optional|if [^()]*)\)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_THRESHOLD = re.compile(r"(>=?|over|above)\s*\d+\s*%|\d\d\s*%\s*(\+|or more)")
_NUMBERED = re.compile(r"(?:no|nr)?(\d+)(?:st|nd|rd|th)?")


@dataclass(frozen=True)
class Column:
    position: int
    title: str
    field: str
    vague: bool = False
    role: str = ""
    """Blank for the row's own fields. Otherwise, as the header words it: `ubo`, or `ownerdirector`."""
    number: str = ""
    """Which of the people in that role."""
    plural: bool = False

    @property
    def is_name(self) -> bool:
        """It holds a name, or a part of one. Trading names only go with a name, and do not count."""
        return self.field.endswith("name")


def read_header(titles: Sequence[str], fields: Collection[str]) -> list[Column]:
    """The columns that hold one of the row's own `fields`, or a detail of someone behind the company."""
    columns: list[Column] = []
    for position, title in enumerate(titles):
        own = _own_column(position, title, fields)
        if column := own or party_column(position, title) or _detail_column(position, title, columns):
            columns.append(column)
    named = {(column.role, column.number) for column in columns if column.is_name}
    return [column for column in columns if not column.role or (column.role, column.number) in named]


def roles_in(text: str) -> list[str]:
    """The keys of `[roles]` that a header's role, or a cell such as "Director and UBO", names."""
    found = re.finditer(_any_of("roles", named=True), _squashed(text))
    return list(dict.fromkeys(str(match.lastgroup) for match in found))


def meaning_of(section: str, text: str) -> str | None:
    """The entry of that section which is worded so."""
    return _field(section, _squashed(text))


def has_word(title: str, topic: str) -> bool:
    """Whether the header has a word, or two together, of that entry of `[unread]`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", anyascii(title[:200])).lower().replace("%", " pct ")
    singly = re.findall("[a-z]+", spaced)
    in_pairs = map("".join, pairwise(singly))
    return any(re.fullmatch(_wordings()["unread"][topic], word) for word in (*singly, *in_pairs))


def party_column(position: int, title: str) -> Column | None:
    for text in (title, _BRACKETS.sub("", title[:200])):
        wording, number = _without_number(text)
        if match := _party_header().fullmatch(wording):
            detail = match["before"] or match["after"]
            return Column(
                position,
                title,
                field=_field("details", detail or "name") or "name",
                role=match["role"],
                number=number or match["ordinal"] or match["label"] or "",
                plural=bool(match["plural"]) or wording.endswith(("names", "ies", "people")),
            )
    return None


def _own_column(position: int, title: str, fields: Collection[str]) -> Column | None:
    wording = _squashed(title)
    for section in ("clear", "vague"):
        field = _field(section, wording)
        if field and field in fields:
            return Column(position, title, field, vague=section == "vague")
    return None


def _detail_column(position: int, title: str, earlier: Sequence[Column]) -> Column | None:
    """A bare `%` or `DOB 2` is about the person to its left."""
    wording, number = _without_number(title)
    field = _field("details", wording)
    if field not in ("pct", "birth_date", "nationality", "role"):
        return None
    for column in reversed(earlier):
        is_meant = column.number == number if number else column.position == position - 1
        if column.role and is_meant:
            return replace(column, position=position, title=title, field=field)
    return None


def _squashed(title: str) -> str:
    text = DATE_FORMAT.sub("", anyascii(title[:200]).lower())
    text = _THRESHOLD.sub("", _REMARK.sub("", text)).replace("'s", "")
    return re.sub("[^a-z0-9]", "", text.replace("%", "pct").replace("#", "no").replace("&", "and"))


def _without_number(title: str) -> tuple[str, str]:
    wording = _squashed(title)
    return _NUMBERED.sub("", wording), ".".join(digits.lstrip("0") for digits in _NUMBERED.findall(wording))


def _field(section: str, wording: str) -> str | None:
    match = re.fullmatch(_any_of(section, named=True), wording)
    return match.lastgroup if match else None


@cache
def _party_header() -> re.Pattern[str]:
    role, detail = _any_of("roles"), _any_of("details")
    return re.compile(
        f"(?:(?P<before>{detail})(?:of|for|by)?(?:the)?)??(?P<ordinal>{_ORDINALS})?"
        f"(?P<role>(?:{role})(?:s?(?:and|or)?(?:{role})){{0,2}})(?P<plural>s)??"
        f"(?P<label>{_LABELS})??(?P<after>{detail})?"
    )


@cache
def _any_of(section: str, *, named: bool = False) -> str:
    entries = _wordings()[section].items()
    return "|".join(f"(?P<{key}>{pattern})" if named else f"(?:{pattern})" for key, pattern in entries)


@cache
def _wordings() -> dict[str, dict[str, str]]:
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    words = {word: f"({pattern})" for word, pattern in sections.pop("words").items()}
    return {
        section: {key: "".join(pattern.format(**words).split()) for key, pattern in entries.items()}
        for section, entries in sections.items()
    }
