"""Tells one release from another, which the version number alone does not."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_digest() -> str:
    """Of the library's code, and of the data that it reasons with."""
    files = sorted(file for file in Path(__file__).parent.rglob("*") if file.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
