"""What was read only in part, or not at all, in words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from kyb.domain.errors import BadInput
from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.identity.people import is_personal
from kyb.spreadsheet.cells import is_placeholder
from kyb.spreadsheet.headers import Column, has_word
from kyb.spreadsheet.rows import Note, Row
from kyb.spreadsheet.table import Table

_SAMPLED_CELLS = 200
_HOW_TO_SCREEN = "To screen it, head it as “UBO 1”, “Director 1”, “Person 1” or “Trading Names”."
_NO_NAME = re.compile(r"[\W\d_]*|y|n|yes|no|true|false|\S+@\S+|https?://\S+", re.IGNORECASE)
_PARTICLES = frozenset({"al", "and", "bin", "da", "de", "del", "der", "di", "el", "la", "of", "van", "von"})


def warnings_for(table: Table, used: Collection[Column]) -> list[str]:
    """Call it once the rows have been read."""
    return [*table.warnings, *_unscreened_names(table, used), *_notes(table.rows)]


def could_be_name(text: str) -> bool:
    return not _NO_NAME.fullmatch(text) and not is_placeholder(text)


def unread_columns(table: Table, used: Collection[Column]) -> Iterator[tuple[int, str]]:
    """By position and title, without those that the user has said are only to be copied."""
    read = {column.position for column in used}
    for position, header in enumerate(table.header):
        title = header.strip() or f"Column {position + 1}"
        if position not in read and title.casefold() not in table.copy_only:
            yield position, title


def refuse_unscreened_people(table: Table, used: Collection[Column]) -> None:
    """Their rows would pass as clear. The firm's own staff, as under `Account manager`, are no parties."""
    for title, names in _unscreened(table, used):
        people = [name for name in names if is_shaped_like_name(name) and is_personal(name)]
        if len(people) * 2 >= len(names) and not has_word(title, "about_staff"):
            raise BadInput(
                f"The column “{title}” holds people's names, such as “{people[0][:60]}”, and would not be "
                f"screened. {_HOW_TO_SCREEN} To leave it unscreened, name it with --copy-only."
            )


def refuse_unlisted_parties(table: Table, used: Collection[Column]) -> None:
    """The shape of a name is not enough, since `Money Laundering` has it too."""
    for title, names in _unscreened(table, used):
        is_headed_so = has_word(title, "about_names") and not has_word(title, "about_staff")
        shaped = filter(is_shaped_like_name, names)
        if name := next((it for it in shaped if is_headed_so or split_legal_form(it)[1]), None):
            raise BadInput(
                f"The column “{title}” holds names, such as “{name[:60]}”, which would not be listed. "
                "Head it as “Related parties”. To leave it out, name it with --copy-only."
            )


def _unscreened_names(table: Table, used: Collection[Column]) -> Iterator[str]:
    for title, names in _unscreened(table, used):
        yield (
            f"The column “{title}” looks like names, such as “{names[0][:60]}”, and is not screened. "
            + _HOW_TO_SCREEN
        )


def _unscreened(table: Table, used: Collection[Column]) -> Iterator[tuple[str, list[str]]]:
    for position, title in unread_columns(table, used):
        cells = [text for row in table.rows if (text := row.cells[position].strip())]
        names = [text for text in cells[:_SAMPLED_CELLS] if could_be_name(text)]
        if names and _holds_names(title, names):
            yield title, names


def _holds_names(title: str, texts: Sequence[str]) -> bool:
    if has_word(title, "about_other_things") and not title.lower().rstrip("s ").endswith("name"):
        return False
    if has_word(title, "about_names") and not has_word(title, "about_other_things"):
        return True
    return sum(map(is_shaped_like_name, texts)) * 2 >= len(texts)


def is_shaped_like_name(text: str) -> bool:
    written = [word for word in re.split(r"[\s,;&/]+", text[:200]) if word and word not in _PARTICLES]
    if not 2 <= len(written) <= 8 or parse_jurisdiction(text):
        return False
    # Many scripts have no capitals.
    is_capitalised = all(word[0].isalpha() and not word[0].islower() for word in written)
    return is_capitalised or bool(split_legal_form(text)[1] and text[0].isupper())


def _notes(rows: Sequence[Row]) -> Iterator[str]:
    """One line for all the cells of a column that share a remark."""
    alike: dict[tuple[str, str], list[tuple[int, Note]]] = defaultdict(list)
    for row in rows:
        for note in row.notes:
            alike[note.title, note.remark].append((row.line, note))
    for (line, note), *others in alike.values():
        likewise = f" Rows with the same doubt: {len(others)} more." if others else ""
        yield f"Line {line}, {note}.{likewise}"
