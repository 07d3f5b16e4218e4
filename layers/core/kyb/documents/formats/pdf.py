"""A PDF's lines, as a viewer shows them: with the values of its form, and the notes that were typed on it."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kyb.documents.layout import Cell, Line, Unread, paragraph

# Distances are in heights of the type.
_SAME_LINE, _CELL_GAP, _WIDEST_SPACE, _LEADING = 0.35, 0.6, 2.5, 1.27
# A logo is smaller than this part of a page, and a letterhead has more words printed over it.
_LARGE_PICTURE, _WORDS_OVER_A_BACKGROUND = 0.08, 40
# Below text and above the footer, one of this part of the page's width is neither a logo nor a signature.
_WIDE_PICTURE, _FOOTER, _LOWEST_PICTURE_PT = 0.38, 0.12, 12
_STROKES_OF_DRAWN_TEXT = 2000
# What comes of a font that does not say which letters its shapes are.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uefff\ufffd]")


class _Word(NamedTuple):
    depth: float
    left: float
    right: float
    height: float
    text: str


def read(content: bytes) -> Iterator[Line | Unread]:
    document = _opened(content)
    # An attached file, or a form that draws itself, is not on the pages.
    if document.count_attachments() or document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield Unread(1)
    for number in range(1, len(document) + 1):
        page = document[number - 1]
        notes = list(_notes(page))
        if notes or raw.FPDFPage_GetAnnotCount(page):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            page = document[number - 1]
        text = page.get_textpage()
        lines = [line for words in _words_by_direction(text) for line in _lines(number, words)]
        yield from lines
        shown = " ".join(line.text for line in lines)
        for note in notes:
            if " ".join(note.split()) not in shown:
                yield from paragraph(number, note)
        if _shows_more(page, text, shown):
            yield Unread(number)
        page.close()


def picture(content: bytes, page: int, longest_side: int) -> Any:
    shown = _opened(content)[page - 1]
    return shown.render(scale=longest_side / max(shown.get_size())).to_pil()


def _opened(content: bytes) -> Any:
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    return document


def _notes(page: Any) -> Iterator[str]:
    """A field's box may show only a part of its value, and a sticky note shows none until it is opened."""
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, at)
        yield _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        yield _string(raw.FPDFAnnot_GetStringValue, note, b"V")
        if page.formenv:
            yield _string(raw.FPDFAnnot_GetFormFieldValue, page.formenv, note)
        raw.FPDFPage_CloseAnnot(note)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return buffer.raw[:-2].decode("utf-16-le", errors="replace")


def _words_by_direction(text: Any) -> list[list[_Word]]:
    """Each is turned upright. A stamp across the page, or a note in its margin, stays out of the rows."""
    characters = "".join(chr(raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars()))
    directions: dict[int, list[_Word]] = {}
    # PDFium has two marks of its own for a hyphen that ends a line.
    characters = characters.replace("\ufffe", "\x02")
    for found in re.finditer(r"[^\s\x02]+\x02?", characters):
        degrees = round(math.degrees(raw.FPDFText_GetCharAngle(text, found.start())) / 30) * 30 % 360
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        boxes = [text.get_charbox(at, loose=True) for at in (found.start(), found.end() - 1)]
        corners = [corner for box in boxes for corner in (box[:2], box[2:])]
        along = [x * cos - y * sin for x, y in corners]
        down = [-x * sin - y * cos for x, y in corners[:2]]
        height = max(abs(down[0] - down[1]), 1)
        word = _Word(sum(down) / 2, min(along), max(along), height, found[0].replace("\x02", "-"))
        directions.setdefault(degrees, []).append(word)
    return sorted(directions.values(), key=len, reverse=True)


def _lines(page: int, words: list[_Word]) -> Iterator[Line]:
    rows: list[list[_Word]] = []
    for word in sorted(words):
        if rows and word.depth - rows[-1][0].depth < _SAME_LINE * max(word.height, rows[-1][0].height):
            rows[-1].append(word)
        else:
            rows.append([word])
    above = -math.inf
    for row in rows:
        height, depth = Counter((word.height, word.depth) for word in row).most_common(1)[0][0]
        yield Line(page, _cells(sorted(row, key=lambda word: word.left)), depth - above < _LEADING * height)
        above = depth


def _cells(row: list[_Word]) -> tuple[Cell, ...]:
    gaps = [(word.left - before.right) / word.height for before, word in pairwise(row)]
    is_prose = len(gaps) > 3 and any(word.text.islower() for word in row)
    is_justified = is_prose and max(gaps) < min(1.2 * min(gaps), _WIDEST_SPACE)
    cells = [Cell(row[0].text, row[0].left, row[0].right)]
    for gap, word in zip(gaps, row[1:], strict=True):
        if abs(gap) > _CELL_GAP and not is_justified:
            cells.append(Cell(word.text, word.left, word.right))
        else:
            cells[-1] = Cell(f"{cells[-1].text} {word.text}", cells[-1].left, word.right)
    return tuple(cells)


def _shows_more(page: Any, text: Any, shown: str) -> bool:
    if len(_UNMAPPED.findall(shown)) > max(3, len(shown) / 100):
        return True
    is_bare = len(shown.split()) < _WORDS_OVER_A_BACKGROUND
    width, height = page.get_size()
    strokes, pictured = 0, 0.0
    for thing in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if thing.type == raw.FPDF_PAGEOBJ_PATH:
            strokes += raw.FPDFPath_CountSegments(thing)
            continue
        bounds = thing.get_bounds()
        while (thing := thing.container) is not None:
            bounds = thing.get_matrix().on_rect(*bounds)
        left, bottom, right, top = bounds
        words_over = len(text.get_text_bounded(*bounds).split())
        is_wide = right - left > _WIDE_PICTURE * width and top - bottom > _LOWEST_PICTURE_PT
        is_pasted = is_wide and not words_over and top > _FOOTER * height
        if is_pasted and text.get_text_bounded(bottom=top).strip():
            return True
        if words_over < _WORDS_OVER_A_BACKGROUND:
            pictured += (right - left) * (top - bottom)
    return pictured > _LARGE_PICTURE * width * height or (is_bare and strokes > _STROKES_OF_DRAWN_TEXT)
