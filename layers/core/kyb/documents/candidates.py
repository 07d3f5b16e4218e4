"""Everything in a document that may be a name, however its lines and cells cut it up."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice, pairwise, takewhile
from typing import get_args

from kyb.documents.fields import is_label, names_in_fields, phrases_of
from kyb.documents.layout import Cell, Line, text_of
from kyb.documents.names import ends_in_legal_form, is_caseless, is_name, is_ordinary
from kyb.documents.vocabulary import is_word
from kyb.domain.customer.reading import MAX_QUOTE, Holder, Named, Standing

_LONGEST_PART, _LONGEST_NAME, _MOST_LETTERS = 4, 12, 200
# A message of up to this many characters may have been typed in haste, with its names in lower case.
_LONGEST_NOTE = 2000
_MOST_WATCHED_GUESSES = 50
_PUNCTUATION = re.compile(r"[\d,;:()\n]+|\.\s")
# Whatever the language of its label, it may be a part of a name.
_ONE_WORD_FIELD = re.compile(r"[^:]+: ?\S+")
# Where cells are centred, the lines of the other columns fall between those of a name.
_WRAPPED_LINES = 8


def names_in(lines: Sequence[Line], holders: Sequence[Holder]) -> list[Named]:
    """Each wording once, the surest first."""
    held = (Named(name=it.name, standing="holder", quote=it.quote, page=it.page) for it in holders)
    found = {named.name.casefold(): named for named in held}
    given = dict(_given_names(lines))
    for at, name, is_whole in _wordings(lines):
        down_the_column = [given.get(row) for row in range(at, at + name.count(" ") + 1)]
        if " " in name and name.split() == down_the_column and not is_whole and name not in lines[at].text:
            continue
        key, is_whole = name.casefold(), is_whole and not is_caseless(name)
        is_better = key not in found or (is_whole and found[key].standing == "guess")
        if is_better and len(name) <= _MOST_LETTERS and not all(map(is_ordinary, name.split())):
            quote = _quote(name, lines[at : at + _WRAPPED_LINES])
            standing: Standing = "name" if is_whole else "guess"
            found[key] = Named(name=name, standing=standing, quote=quote, page=lines[at].page)
    return sorted([*found.values(), *_prose(lines)], key=lambda it: get_args(Standing).index(it.standing))


def names_in_title(file_name: str) -> Iterator[Named]:
    """Nothing sets a name off from the other words of a file's name, so each is a guess."""
    title = re.findall(r"[^\W\d_]+", re.sub(r"\.\w+$|(?<=[a-z])(?=[A-Z])", " ", file_name).title())
    for name in dict.fromkeys(name for name, _ in _parts(title)):
        yield Named(name=name, standing="guess", quote=f"{file_name} (the file's name)"[:MAX_QUOTE], page=1)


def worth_watching(names: Sequence[Named], lines: Sequence[Line]) -> list[str]:
    """Those that are set off as names, and the first that were pieced together from fields or lines."""
    set_off = [named.name for named in names if named.standing in ("holder", "name")]
    written = "\n".join(cell.text for line in lines for cell in line.cells).casefold()
    guesses = (named.name for named in names if named.standing == "guess")
    pieced = (guess for guess in guesses if "," in guess or guess.casefold() not in written)
    return [*set_off, *islice(filter(is_name, pieced), _MOST_WATCHED_GUESSES)]


def _prose(lines: Sequence[Line]) -> Iterator[Named]:
    """Each with the start of the next line, into which a name may run on."""
    texts = [line.text for line in lines]
    for line, text, following in zip(lines, texts, [*texts[1:], ""], strict=False):
        joined = " ".join([text, *following.split()[:_LONGEST_PART]])
        yield Named(name=joined, standing="prose", quote="", page=line.page)


def _quote(name: str, lines: Sequence[Line]) -> str:
    """With the next lines, if the name runs on into them."""
    first, last = name.split()[0], name.split()[-1]
    count = next((at + 1 for at, line in enumerate(lines) if last in line.text), 2)
    text = " ".join(line.text for line in lines[:count])
    start = max(0, min(text.find(first) - MAX_QUOTE // 3, len(text) - MAX_QUOTE))
    return text[start : start + MAX_QUOTE]


def _wordings(lines: Sequence[Line]) -> Iterator[tuple[int, str, bool]]:
    """Each with the position of its line, and whether it is set off as a name."""
    yield from names_in_fields(lines)
    yield from _down_columns(lines)
    has_capitals = any(character.isupper() for line in lines for character in line.text[1:])
    for at, line in enumerate(lines if has_capitals else ()):
        yield from ((at, name, is_whole) for name, is_whole in _of_line(line, lines[at + 1 : at + 3]))
    if has_capitals and len(text_of(lines)) > _LONGEST_NOTE:
        return
    titled = [_with_capitals(line) for line in lines]
    for at, line in enumerate(titled):
        for name, is_whole in _of_line(line, titled[at + 1 : at + 3]):
            yield at, name, is_whole and not has_capitals


def _given_names(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Under a heading such as `First name`, each line that fills every column is another person's."""
    for at, line in enumerate(lines):
        for column, cell in enumerate(line.cells):
            if len(line.cells) > 1 and is_word(cell.text, "given_name"):
                for below, row in enumerate(lines[at + 1 :], at + 1):
                    if len(row.cells) != len(line.cells) or is_label(row.cells[column].text):
                        break
                    yield below, row.cells[column].text


def _down_columns(lines: Sequence[Line]) -> Iterator[tuple[int, str, bool]]:
    """In a narrow column a name may take three lines, and its widest word run into the next cell."""
    for at, line in enumerate(lines):
        for cell in () if line.in_grid else line.cells:
            below = (it for each in lines[at + 1 : at + _WRAPPED_LINES] for it in each.cells)
            texts = (it.text for it in (cell, *islice(filter(cell.overlap, below), _LONGEST_PART - 1)))
            column = list(takewhile(lambda text: text[0].isupper() and not is_label(text), texts))
            for parts in (column[:end] for end in range(3, len(column) + 1)):
                widths = [len(part.split()) for part in parts]
                if sum(widths) <= _LONGEST_PART + 1:
                    yield at, " ".join(parts), False
                if 1 in widths:
                    yield at, " ".join(part.split()[0] for part in parts), False


def _with_capitals(line: Line) -> Line:
    return line._replace(cells=tuple(cell._replace(text=cell.text.title()) for cell in line.cells))


def _of_line(line: Line, below: Sequence[Line]) -> Iterator[tuple[str, bool]]:
    by_cell = [phrases_of(cell.text) for cell in line.cells]
    is_field = is_label(line.text) or _ONE_WORD_FIELD.fullmatch(line.text)
    for cell, own in zip(line.cells, by_cell, strict=True):
        for phrase in own:
            yield phrase, is_name(phrase) and len(phrase.split()) <= _LONGEST_NAME
            yield from _parts(phrase.split())
        # A name may have a number in it, or have been typed without capitals.
        for piece in (cell.text, *_PUNCTUATION.split(cell.text)):
            words = piece.split()
            if 1 < len(words) <= (_LONGEST_NAME if ends_in_legal_form(piece) else _LONGEST_PART):
                yield " ".join(words), False
        if own and (is_field or (not line.in_grid and cell.text.rstrip(",-").endswith(own[-1]))):
            yield from ((joined, False) for joined in _with_next_line(cell, own[-1], line, below))
    # A surname and the given names may be parted by a comma, a column or a label.
    in_order = [phrase for own in by_cell for phrase in own if not is_label(phrase)]
    for first, second in pairwise(in_order):
        inverted = f"{first}, {second}"
        if max(len(first.split()), len(second.split())) < _LONGEST_PART:
            is_set_off = any(cell.text == inverted for cell in line.cells) and is_name(inverted)
            yield inverted if inverted in line.text else f"{first} {second}", is_set_off
        if inverted in line.text:
            # The surname may follow a title or a role.
            yield f"{first.split()[-1]}, {second}", False
    for three in zip(in_order, in_order[1:], in_order[2:], strict=False):
        if all(" " not in phrase for phrase in three):
            yield " ".join(three), False


def _parts(words: list[str]) -> Iterator[tuple[str, bool]]:
    """A phrase may run on into a role, a heading or a second name."""
    cuts = [at for at, word in enumerate(words) if is_word(word, "function", "title")]
    for before, after in pairwise([-1, *cuts, len(words)]):
        if part := " ".join(words[before + 1 : after]):
            yield part, is_name(part) and after - before <= _LONGEST_NAME
    for start, word in enumerate(words):
        if is_ordinary(word) and word.casefold() not in ("el", "la", "le"):
            continue
        for end in range(start + 2, min(start + _LONGEST_NAME, len(words)) + 1):
            part = " ".join(words[start:end])
            if (end - start <= _LONGEST_PART and not is_ordinary(words[end - 1])) or ends_in_legal_form(part):
                yield part, False


def _with_next_line(cell: Cell, last: str, line: Line, below: Sequence[Line]) -> Iterator[str]:
    """A name may wrap in its cell or its paragraph, or go on in the next field of a form."""
    following = [under.text for each in below for under in each.cells if under.overlap(cell)][:1]
    if below and cell is line.cells[-1] and not line.in_grid:
        following.append(below[0].text)
    for text in following:
        if cell.text.endswith("-"):
            yield last + re.split(r"\W", text)[0]
        text = text.rpartition(":")[2] if is_label(line.text) or not last.count(" ") else text
        for first in islice(filterfalse(is_label, phrases_of(text)), 1):
            tail, head = last.split(), first.split()
            for before, after in {(len(tail), len(head)), (1, 1), (1, 2), (2, 1), (2, 2)}:
                if before + after <= _LONGEST_NAME:
                    yield " ".join(tail[-before:] + head[:after])
