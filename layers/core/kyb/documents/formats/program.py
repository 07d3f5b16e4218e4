"""A program that opens one file. It runs apart, so that a hostile file can harm nothing but it.

It reads the file from standard input, and prints a line of JSON for each line or picture that it finds.
"""

import base64
import io
import json
import sys
from collections.abc import Iterator

from kyb.documents.formats import office
from kyb.documents.layout import Line, Unread

ENCRYPTED, DAMAGED = 3, 4
"""Exit codes."""
MAX_MEMORY_BYTES = 700_000_000
MAX_CHARACTERS = 200_000
_PICTURE_SIDE = 1568


def _lines(kind: str, content: bytes) -> Iterator[Line | Unread]:
    if kind == "pdf":
        from kyb.documents.formats import pdf

        return pdf.read(content)
    return office.read_docx(content) if kind == "docx" else office.read_xlsx(content)


def _print_lines(kind: str, content: bytes) -> None:
    characters = 0
    for line in _lines(kind, content):
        print(json.dumps(line))
        characters += len(line.text) + 1 if isinstance(line, Line) else 0
        if characters > MAX_CHARACTERS + 1:
            return


def _print_pictures(kind: str, content: bytes, pages: list[int]) -> None:
    """Drawn afresh, so that neither a model nor a browser is given the sender's own bytes."""
    from PIL import Image, ImageOps

    from kyb.documents.formats import pdf

    for page in pages:
        if kind == "pdf":
            picture = pdf.picture(content, page, _PICTURE_SIDE)
        else:
            picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
        picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
        paper = Image.new("RGBA", picture.size, "white")
        jpeg = io.BytesIO()
        Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB").save(jpeg, "JPEG")
        print(json.dumps(base64.b64encode(jpeg.getvalue()).decode()))


def _main(kind: str, *pages: str) -> int:
    content = sys.stdin.buffer.read()
    try:
        if pages:
            _print_pictures(kind, content, [int(page) for page in pages])
        else:
            _print_lines(kind, content)
    except MemoryError:
        raise
    # Each library has its own errors for a file that is not what it claims to be.
    except Exception as error:
        return ENCRYPTED if "password" in str(error) or "security" in str(error) else DAMAGED
    return 0


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    sys.exit(_main(*sys.argv[1:]))
