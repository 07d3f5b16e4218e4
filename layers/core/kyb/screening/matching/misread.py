"""What a name was, if it was saved in one of Windows' code pages and read in the Western one."""

import re
from contextlib import suppress

from anyascii import anyascii

_LATIN_PAGES = ("cp1250", "cp1254", "cp1257")
_ACCENTS_IN_A_ROW = re.compile("[\xc0-\xff]{2}")


def original_spellings(name: str) -> list[str]:
    """`Mladiæ` is Danish as far as its bytes can tell, so it is also looked for as `Mladić`."""
    if name.isascii():
        return []
    spellings = {anyascii(name): name}
    for page in (*_LATIN_PAGES, *(["cp1251"] if _ACCENTS_IN_A_ROW.search(name) else [])):
        with suppress(UnicodeError):
            spelling = name.encode("cp1252").decode(page)
            spellings.setdefault(anyascii(spelling), spelling)
    return list(spellings.values())[1:]
