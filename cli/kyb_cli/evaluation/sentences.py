"""Scores the checklist and the model's page reading on a user's own labelled sentences."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from kyb.domain.errors import BadInput, KybError
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.request import Request, parse_request
from kyb.domain.run.result import Facts
from kyb.domain.value import Value, now
from kyb.model import Conversation, Turn, ask
from kyb.model.endpoint import TIMED_OUT
from kyb.research.page_questions import question
from kyb.research.page_reading import PageReading, parse_reading
from kyb.research.pages import SourceText, adverse_sentences, by_address
from kyb.research.prompt import current_prompt
from kyb.research.subject import Subject
from kyb.research.transcript import Citable
from kyb.settings import given_keys, load_settings
from kyb.spreadsheet.headers import Column
from kyb.spreadsheet.rows import Row
from kyb.spreadsheet.table import Table, read_table
from kyb_cli.files import spreadsheet_at

MAX_ROWS = 10_000

_COLUMNS = {
    "company": ("company_name", "name"),
    "text": ("text",),
    "label": ("label",),
    "country": ("country",),
}
_REQUIRED = ("company", "text", "label")
_LABELS = {
    "adverse": ("adverse", "yes", "true", "1"),
    "bystander": ("bystander",),
    "benign": ("benign", "not adverse", "no", "false", "0"),
}
_URL = "urn:kyb:sentence"


class Labelled(Value):
    line: int
    company: str
    country: str
    text: str
    label: str


class Judged(Labelled):
    checklist: bool
    model: bool | None
    """None when there is no model, or it gave no readable answer."""

    @property
    def is_wrong(self) -> bool:
        return any(raised not in (None, self.label == "adverse") for raised in (self.checklist, self.model))


class Raised(Value):
    """Of the rows with one label, how many each reader called adverse."""

    rows: int
    checklist: int
    model: int | None
    together: int
    """What a run would raise."""


class SentenceScores(Value):
    researcher: str
    labels: dict[str, Raised]
    unanswered: int
    """Rows that the model was not shown, or for which it gave no readable answer."""
    tokens: int
    wrong: tuple[Judged, ...]


def load_sentences(path: Path, on_warning: Callable[[str], None] = lambda _: None) -> list[Labelled]:
    table = read_table(
        spreadsheet_at(path), [field for fields in _COLUMNS.values() for field in fields], MAX_ROWS
    )
    columns = _columns(table)
    for warning in table.warnings:
        on_warning(warning)
    sentences = []
    for row in table.rows:
        try:
            sentences.append(_labelled(row, columns))
        except BadInput as error:
            raise BadInput(f"{path}, line {row.line}: {error}") from None
    return sentences


def evaluate_sentences(
    sentences: Sequence[Labelled], environ: Mapping[str, str], on_row: Callable[[str], None] = lambda _: None
) -> SentenceScores:
    settings = load_settings(environ)
    keys = given_keys(environ)
    model = settings.model if settings.has_model(keys) else None
    judged, turns = [], []
    for sentence in sentences:
        on_row(f"Line {sentence.line}: {sentence.company}")
        subject = _subject(sentence)
        page = by_address([Citable(source="file", url=_URL, text=sentence.text)], subject)[_URL]
        reading = None
        if model and (conversation := _conversation(page, subject)):
            turns.append(ask(conversation, settings, keys.get(settings.model_key or "")))
            _stop_if_out_of_reach(turns)
            reading = parse_reading(turns[-1])
        by_model = reading.verdict == "adverse" if reading else None
        judged.append(
            Judged(**sentence.model_dump(), checklist=bool(adverse_sentences(page)), model=by_model)
        )
    by_label = {label: [row for row in judged if row.label == label] for label in _LABELS}
    return SentenceScores(
        researcher=model or "checklist",
        labels={label: _raised(rows, has_model=bool(model)) for label, rows in by_label.items() if rows},
        unanswered=len([row for row in judged if model and row.model is None]),
        tokens=sum(turn.tokens for turn in turns),
        wrong=tuple(row for row in judged if row.is_wrong),
    )


def _columns(table: Table) -> dict[str, Column]:
    found = {title: column for title, fields in _COLUMNS.items() if (column := table.one_column(*fields))}
    if missing := [title for title in _REQUIRED if title not in found]:
        raise BadInput(f"{table.path} has no column {missing[0]}.")
    return found


def _labelled(row: Row, columns: Mapping[str, Column]) -> Labelled:
    row.check(columns.values())
    cells = {title: " ".join(row.cells[column.position].split()) for title, column in columns.items()}
    if missing := [title for title in _REQUIRED if not cells[title]]:
        raise BadInput(f"no {missing[0]} is given.")
    given = cells["label"].lower().replace("_", " ").replace("-", " ")
    label = next((label for label, spellings in _LABELS.items() if given in spellings), None)
    if label is None:
        raise BadInput(f"the label {cells['label']!r} is not one of {', '.join(_LABELS)}.")
    request = parse_request(json.dumps({"name": cells["company"], "country": cells.get("country") or "GB"}))
    return Labelled(
        line=row.line, company=request.name, country=request.country, text=cells["text"], label=label
    )


def _subject(sentence: Labelled) -> Subject:
    named = {"name": sentence.company, "country": sentence.country}
    company = Company.model_validate(
        named | {"provenance": Provenance(source="file", url=_URL, retrieved_at=now())}
    )
    return Subject(Request.model_validate(named), Facts(company=company))


def _conversation(page: SourceText, subject: Subject) -> Conversation | None:
    """As in a run, a page that does not name the company is not read."""
    asked = question(page, page.sentences, subject) if page.names_subject else None
    return Conversation(current_prompt().page_reading, [asked.text], PageReading) if asked else None


def _stop_if_out_of_reach(turns: Sequence[Turn]) -> None:
    """A wrong key or address would otherwise be scored as a model that finds nothing."""
    first = turns[0]
    if first.failure and (first.failure == TIMED_OUT or not first.tokens):
        raise KybError(first.failure.detail)


def _raised(rows: Sequence[Judged], *, has_model: bool) -> Raised:
    return Raised(
        rows=len(rows),
        checklist=len([row for row in rows if row.checklist]),
        model=len([row for row in rows if row.model]) if has_model else None,
        together=len([row for row in rows if row.checklist or row.model]),
    )
