"""A document as rows and sentences, each with whom it names and which company it is about."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from kyb.documents.layout import Line
from kyb.documents.lists import runs_on
from kyb.documents.names import ends_in_legal_form, joint_names
from kyb.documents.parties import Cast, Party
from kyb.documents.rows import Row
from kyb.documents.shares import Stated, percentages
from kyb.documents.stored import Contents
from kyb.documents.tables import Table
from kyb.documents.vocabulary import ROLES, says
from kyb.domain.customer.reading import MAX_QUOTE
from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.people import name_words
from kyb.domain.run.kinds import Role
from kyb.domain.run.request import DeclaredParty

_SENTENCE_END = re.compile(r"(?<=[a-z%)]{3}|..%|Ltd)(?<!geb)\.\s+(?=[A-Z])|; ")
_HEADING_WORDS = 10


@dataclass(frozen=True)
class Passage:
    text: str
    parties: list[Party]
    rest: str
    """Its words, less the parties' names."""
    heading: str = ""
    """The `rest` of the line that heads its list."""
    about: str = ""
    """The organisation under whose name it stands."""
    fields: list[tuple[str, str]] = field(default_factory=list)
    """Only a table's row has these, and the next two."""
    share: float | None = None
    highest: float = 0
    """Of all its percentages, whatever they measure."""

    @property
    def quote(self) -> str:
        return f"“{self.text[:MAX_QUOTE]}”"

    @cached_property
    def words(self) -> set[str]:
        return set(words(self.text))

    @cached_property
    def roles(self) -> list[Role]:
        said = re.sub(r"\w+['’]s\b", "", f"{self.rest} {self.heading}")
        return [role for role in ROLES if says(said, role)]

    @property
    def is_of_holding(self) -> bool:
        is_listed = self.fields or says(f"{self.rest} {self.heading}", "holder", "beneficial_owner")
        return bool(is_listed) or says(self.rest, "stock", "votes", "holds", "owned", "for_another")

    def names(self, name: str) -> bool:
        return any(party.name == name for party in self.parties)


@dataclass(frozen=True)
class Examined:
    company: str
    people: Sequence[DeclaredParty]
    bodies: set[str]
    """The company, and the organisations that are declared."""
    holders: dict[str, float | None]
    """Those that were read, under their declared names."""
    passages: list[Passage]

    def body_of(self, entry: DeclaredParty) -> str:
        named = (it.name for it in self.people if it.name.casefold() == (entry.owns or "").casefold())
        return next(named, self.company)

    def naming(self, name: str) -> list[Passage]:
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = {}
        for passage in self.passages:
            for name in {party.name for party in passage.parties}:
                found.setdefault(name, []).append(passage)
        return found

    def near(self, name: str) -> list[Passage]:
        """Failing those, any that has its words within a longer name."""
        wanted = set(name_words(name))
        return self.naming(name) or [it for it in self.passages if wanted <= it.words]


def examine(contents: Contents, company: Sequence[str], people: Sequence[DeclaredParty]) -> Examined:
    """`company` has the names by which the customer goes."""
    declared, read = [it.name for it in people], contents.reading.holders
    # A trader may go by his own name.
    name = next((it.name for it in people if words(it.name) == words(company[0])), company[0])
    known = {it: it for it in declared} | {it: name for it in company if it not in declared}
    cast = Cast(known | {it.name: it.name for it in read if it.name not in known}, contents.text)
    holders = {cast.known(holder.name) or holder.name: holder.pct for holder in read}
    bodies = {name, *(it.name for it in people if it.as_party().kind == "company")}
    return Examined(name, people, bodies, holders, list(_placed(contents, cast, name, {*bodies, *holders})))


def _placed(contents: Contents, cast: Cast, company: str, owners: Collection[str]) -> Iterator[Passage]:
    """Each under its heading. `owners` hold something, so their names also stand in lists."""
    about, heading, follows_row = company, "", False
    for passage in _in_order(contents, cast):
        heading = "" if follows_row and not passage.fields else heading
        follows_row = bool(passage.fields)
        subject = None if passage.fields else _subject(passage, heading, company, owners)
        about, rest = subject or about, passage.rest
        is_item = passage.fields or any(party.name not in (subject, company) for party in passage.parties)
        has_label = ":" in rest and says(rest.partition(":")[0], "office", *ROLES)
        yield replace(passage, about=about, heading=heading if is_item and not has_label else "")
        if not is_item and not re.search(r"\d ?%", rest):
            is_heading = len(rest.split()) <= _HEADING_WORDS or rest.endswith(":")
            heading = f"{heading} {rest}"[-200:] if says(rest, "name") else rest if is_heading else ""


def _in_order(contents: Contents, cast: Cast) -> Iterator[Passage]:
    """Whatever stands between a table's rows is read too."""
    rows: dict[int, Passage] = {}
    stated, in_tables = Stated.by(contents.lines), set()
    for table in contents.tables:
        rows |= {id(row.lines[0]): passage for row, passage in _rows(table, cast, stated)}
        in_tables |= {id(line) for row in table.rows for line in row.lines}
        in_tables |= {id(contents.lines[at]) for at in table.span if len(contents.lines[at].cells) > 1}
    for is_table, lines in groupby(contents.lines, lambda line: id(line) in in_tables):
        if is_table:
            yield from (rows[id(line)] for line in lines if id(line) in rows)
            continue
        for text in _sentences(list(lines)):
            parties = cast.parties(text)
            yield Passage(
                text,
                parties,
                " ".join([parties[0].before, *(it.after for it in parties)]) if parties else text,
            )


def _subject(passage: Passage, heading: str, company: str, owners: Collection[str]) -> str | None:
    """The organisation that a line turns to."""
    if passage.names(company):
        return company
    if len(passage.parties) != 1 or "%" in passage.text or passage.roles:
        return None
    [party] = passage.parties
    if party.name in owners:
        is_title = party.is_held or passage.text.endswith(":")
    else:
        is_officer = party.is_bystander or says(heading, "office")
        is_title = ends_in_legal_form(party.name) and len(passage.rest.split()) < 5 and not is_officer
    return party.name if is_title else None


def _sentences(lines: Sequence[Line]) -> Iterator[str]:
    """A signatory's office may stand below the name."""
    texts: list[str] = []
    for above, line in zip([None, *lines], lines, strict=False):
        text = " | ".join(" ".join(cell.text.split()) for cell in line.cells)
        is_office = len(text.split()) < 3 and says(text, "signatory")
        is_next_share = above and "%" in above.text and "%" in text and text[0].isupper()
        if above and not is_next_share and (runs_on(above, line) or is_office):
            texts[-1] += f"{', ' if is_office else ' '}{text}"
        else:
            texts.append(text)
    return (sentence for text in texts for sentence in _SENTENCE_END.split(text) if sentence)


def _rows(table: Table, cast: Cast, stated: Stated) -> Iterator[tuple[Row, Passage]]:
    for row, share, highest in percentages(table, stated):
        fields = [
            (label, value)
            for label, value in table.fields(row)
            if row.name in value or not says(value, "acquired")
        ]
        parties = [Party(cast.known(name) or name) for name in joint_names(row.name) if name]
        remarks = ["ceased"] if row.has_left else []
        for label, value in fields:
            remark = value.replace(row.name, "")
            is_particular = remark == value and says(label, "address", "birth", "country", "nationality")
            if not is_particular and not set(value.split()) <= set(row.name.split()):
                remarks.append(remark)
                parties += (it._replace(before=f"{label}: {it.before}") for it in cast.parties(remark))
        yield (
            row,
            Passage(row.text, parties, " | ".join(remarks), fields=fields, share=share, highest=highest),
        )
