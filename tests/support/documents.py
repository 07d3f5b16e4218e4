"""Small files such as customers send."""

import io
import re
import zlib
from itertools import accumulate, groupby, zip_longest

from anyascii import anyascii

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def pdf(*lines, locked=False, content=None, note=None):
    """One page of Helvetica. A `locked` one wants a password that nobody has."""
    shown = b" ".join(b"(%s) Tj T*" % line.encode("cp1252") for line in lines)
    stream = zlib.compress(content or b"BT /F 11 Tf 16 TL 50 780 Td %s ET" % shown)
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F %s>>>>%s>>"
        % (font, b"/Annots[<</Type/Annot/F 4/Rect[200 770 400 790]%s>>]" % note if note else b""),
        b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream),
        b"<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32),
    ]
    file, places = b"%PDF-1.4\n", b""
    for number, body in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    lock = b"/Encrypt 5 0 R/ID[(id)(id)]" if locked else b""
    end = b"trailer\n<</Size 6/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (lock, len(file))
    return file + b"xref\n0 6\n0000000000 65535 f \n" + places + end


def rows_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def as_pdf(text):
    """Each table's columns are as wide as their longest cells."""
    rows, shown = rows_of(text), []
    columns = zip_longest(*(row for row in rows if len(row) > 1), fillvalue="")
    lefts = list(accumulate((4 * max(map(len, column)) + 14 for column in columns), initial=20))
    for at, row in enumerate(rows):
        for left, cell in zip(lefts, row, strict=False):
            written = anyascii(cell) if re.search("[^\x00-\xff€]", cell) else cell
            escaped = re.sub(r"[()]", r"\\\g<0>", written).encode("cp1252")
            shown.append(b"BT /F 7 Tf %d %d Td (%s) Tj ET" % (left, 800 - 14 * at, escaped))
    return pdf(content=b"\n".join(shown))


def as_docx(text):
    import docx

    document, content = docx.Document(), io.BytesIO()
    for width, rows in groupby(rows_of(text), len):
        table = document.add_table(0, width) if width > 1 else None
        for row in rows:
            if table is None:
                document.add_paragraph(row[0])
                continue
            for cell, written in zip(table.add_row().cells, row, strict=True):
                cell.text = written
    document.save(content)
    return content.getvalue()


def as_xlsx(text):
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows_of(text):
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save(content)
    return content.getvalue()
