"""Small files such as customers send."""

import zlib

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def pdf(*lines, locked=False, content=None):
    """One page of Helvetica. A `locked` one wants a password that nobody has."""
    shown = b" ".join(b"(%s) Tj T*" % line.encode("cp1252") for line in lines)
    stream = zlib.compress(content or b"BT /F 11 Tf 16 TL 50 780 Td %s ET" % shown)
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F %s>>>>>>"
        % font,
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
