"""The lines of Word and Excel files."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from xml.etree import ElementTree

from kyb.documents.layout import Line, Mark, Unread, grid_row, paragraph, text_of

# 50 square centimetres, in Office's units. A logo is smaller.
_LARGE_PICTURE = 50 * 360_000**2
# Outside a header or a footer, a picture 8 centimetres wide may be a table, however low it is.
_WIDE_PICTURE, _LINE_HEIGHT = 8 * 360_000, 150_000
_EMPTY: tuple[str, Mark] = ("", "")
_STRUCK, _OFF = {"strike", "dstrike"}, {"0", "false", "off"}
_SPACES = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Read row by row, the library does not tell which are hidden.
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^<>]*\shidden=["'][1t])[^<>]*\sr=["'](\d+)""")


def read_docx(content: bytes) -> Iterator[Line | Unread]:
    import docx
    from docx.table import Table

    lines: list[Line] = []
    for block in docx.Document(io.BytesIO(content)).iter_inner_content():
        if isinstance(block, Table):
            for row in block.rows:
                lines += grid_row(1, *zip(*_row_cells(row), strict=True)) if row._tr.tc_lst else ()
            continue
        text, mark = _text(block._element), _mark(block._element)
        parts = text.split("\t")
        lines += grid_row(1, parts, [mark] * len(parts)) if "\t" in text.strip() else paragraph(1, text, mark)
    yield from lines
    yield from _elsewhere(content, lines)


def read_xlsx(content: bytes) -> Iterator[Line | Unread]:
    import openpyxl

    lines = []
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for page, sheet in enumerate(book.worksheets, 1):
        # Some programs state a sheet's size wrongly.
        sheet.reset_dimensions()
        hidden = set(map(int, _HIDDEN_ROW.findall(sheet._get_source().read())))  # type: ignore[attr-defined]
        yield from paragraph(page, sheet.title)
        for number, row in enumerate(sheet.iter_rows(), 1):
            usual: Mark = "obscured" if number in hidden or sheet.sheet_state != "visible" else ""
            marks: list[Mark] = ["struck" if it.value and it.font.strike else usual for it in row]
            for line in grid_row(page, map(_shown, row), marks):
                lines.append(line)
                yield line
    yield from _elsewhere(content, lines)


def _row_cells(row: Any) -> Iterator[tuple[str, Mark]]:
    """A merged cell's text stands once, so that its figure is counted once."""
    yield from [_EMPTY] * row.grid_cols_before
    for cell in row._tr.tc_lst:
        yield "\n".join(_text(each) for each in cell.iterfind(".//{*}p")), _mark(cell)
        yield from [_EMPTY] * (cell.grid_span - 1)


def _mark(element: Any) -> Mark:
    runs = (run for run in element.iterfind(".//{*}r") if _text(run).strip())
    styles = [{_tag(it) for it in run.iterfind("{*}rPr/*") if _OFF.isdisjoint(it.values())} for run in runs]
    if styles and all(own & _STRUCK for own in styles):
        return "struck"
    return "obscured" if any(own & _STRUCK or "vanish" in own for own in styles) else ""


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return str(value or "")
    if "%" in cell.number_format:
        return f"{value * 100:.4f}".rstrip("0").rstrip(".") + "%"
    # Three decimals would read as thousands.
    return f"{value:.0f}" if value == int(value) else f"{value:.4f}"


def _text(element: Any) -> str:
    """With tracked insertions and content controls, and without the text boxes that hang from it."""
    tag = _tag(element)
    if tag in ("txbxContent", "pPr", "moveFrom", "rPh"):
        return ""
    return (element.text or "") if tag == "t" else _SPACES.get(tag, "") + "".join(map(_text, element))


def _elsewhere(content: bytes, lines: list[Line]) -> Iterator[Line | Unread]:
    """Headers, footnotes, comments, text boxes and diagrams, of which the libraries give few."""
    known, page = text_of(lines), lines[-1].page if lines else 1
    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        if "/embeddings/" in name or "afchunk" in name.lower():
            yield Unread(page)
        if not name.endswith(".xml") or any(part in name for part in ("styles", "theme", "worksheets/")):
            continue
        part = ElementTree.fromstring(archive.read(name))
        for element in part.iter():
            text = " ".join(_text(element).split()) if _tag(element) in ("p", "text") else ""
            text = text or (element.text or "" if _tag(element) == "text" else "")
            if text not in known:
                known += f"\n{text}"
                yield from paragraph(page, text)
        is_body = "header" not in name and "footer" not in name
        if part.find(".//{*}blip") is not None and any(_is_large(it, is_body) for it in part.iter()):
            yield Unread(page)


def _is_large(element: Any, is_body: bool) -> bool:
    width, height = int(element.get("cx", 0)), int(element.get("cy", 0))
    return width * height > _LARGE_PICTURE or (is_body and width > _WIDE_PICTURE and height > _LINE_HEIGHT)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
