"""A program that prints a PDF's text. It runs apart, so that a hostile file can harm nothing but it."""

import sys

ENCRYPTED, DAMAGED = 3, 4
"""Exit codes."""
MAX_MEMORY_BYTES = 700_000_000


def _print_text(most_characters: int) -> int:
    import pypdfium2

    try:
        for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
            text = page.get_textpage().get_text_range()[: most_characters + 1]
            sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
            sys.stdout.flush()
            page.close()
            most_characters -= len(text)
            if most_characters < 0:
                break
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return ENCRYPTED if is_locked else DAMAGED
    return 0


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    sys.exit(_print_text(int(sys.argv[1])))
