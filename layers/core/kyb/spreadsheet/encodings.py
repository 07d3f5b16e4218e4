"""The encodings in which a file's bytes read well."""

import re

WESTERN = "cp1252"
_KNOWN = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_KNOWN += [WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1257"]
_NEARLY_AS_LIKELY = 0.9
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")


def likely_encodings(content: bytes) -> list[str]:
    """The likeliest first. A few names seldom tell one code page from another, so there may be several."""
    # Plain lines say nothing, and would drown one foreign name among thousands.
    telling = b"".join(filter(_NOT_ASCII.search, content.splitlines(keepends=True)))
    if not telling:
        return ["utf-8"]
    import chardet

    guesses = chardet.detect_all(telling, ignore_threshold=True, include_encodings=_KNOWN, compat_names=False)
    enough = _NEARLY_AS_LIKELY * guesses[0]["confidence"]
    return [it["encoding"] for it in guesses if it["encoding"] and it["confidence"] >= enough]
