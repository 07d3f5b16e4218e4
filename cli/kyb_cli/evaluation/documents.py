"""Reads a folder of documents whose holders are known, with code and the configured model, and counts."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from kyb.documents.files import read_file
from kyb.documents.holders import read_holders
from kyb.documents.model_reading import read_with_model
from kyb.domain.customer.attachment import check_size
from kyb.domain.customer.reading import Holder
from kyb.domain.errors import BadInput, KybError, describe
from kyb.domain.identity.people import name_words
from kyb.domain.value import Value
from kyb.model.exchange import ask
from kyb.settings import given_keys, load_settings

_ROUNDING_PCT = 0.06

Grade = Literal["right", "not_read", "wrong_share"]


class KnownHolder(Value):
    name: str
    pct: float | None = None


class Known(Value):
    file: str
    company: str
    holders: tuple[KnownHolder, ...]


class DocumentScore(Value):
    file: str
    names_holders: bool
    by_code: Grade
    with_model: Grade | None = None
    model_named_them: bool | None = None
    """The model named all the holders, and nobody else."""
    note: str | None = None


class DocumentScores(Value):
    model: str | None
    documents: tuple[DocumentScore, ...]


def evaluate_documents(
    folder: Path, environ: Mapping[str, str], on_document: Callable[[str], None] = lambda _: None
) -> DocumentScores:
    """The model is shown every document, whatever the policy says. Nothing is stored."""
    settings, keys = load_settings(environ), given_keys(environ)
    key, has_model = keys.get(settings.model_key or ""), settings.has_model(keys)
    scores = []
    for known, content in [(known, _content(folder / known.file)) for known in load_answers(folder)]:
        on_document(known.file)
        try:
            check_size(len(content))
            file = read_file(known.file, content)
        except KybError as error:
            raise BadInput(f"{known.file}: {error}") from None
        by_code = read_holders(file.lines, known.company)
        score = DocumentScore(
            file=known.file, names_holders=bool(known.holders), by_code=grade(by_code, known)
        )
        if has_model:
            read = read_with_model(file, content, known.company, lambda sent: ask(sent, settings, key))
            named = [holder.name for holder in read.holders] + [
                each.name for each in read.seen if each.holding
            ]
            by_model = {
                "with_model": grade(read.beside(by_code), known),
                "model_named_them": set(map(_key, named)) == {_key(each.name) for each in known.holders},
                "note": read.note,
            }
            score = score.model_copy(update=by_model)
        scores.append(score)
    return DocumentScores(model=settings.model if has_model else None, documents=tuple(scores))


def load_answers(folder: Path) -> list[Known]:
    try:
        return TypeAdapter(list[Known]).validate_json(
            _content(folder / "answers.json").removeprefix(b"\xef\xbb\xbf")
        )
    except ValidationError as error:
        raise BadInput(f"answers.json: {describe(error)}") from None


def grade(holders: Sequence[Holder], known: Known) -> Grade:
    """A share is wrong if its figure is, or if it is given to a name that holds nothing."""
    true = {_key(holder.name): holder.pct for holder in known.holders}
    read = {_key(holder.name): holder.pct for holder in holders}
    if any(
        pct is not None and abs(pct - (true.get(name) or -1)) > _ROUNDING_PCT for name, pct in read.items()
    ):
        return "wrong_share"
    is_full = read.keys() == true.keys() and all(read[name] or not pct for name, pct in true.items())
    return "right" if is_full else "not_read"


def _key(name: str) -> tuple[str, ...]:
    return tuple(sorted(name_words(name)))


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file.name} cannot be read in {file.parent}: {error.strerror}.") from None
