"""Countries as registers write them in their own languages."""

import tomllib
from functools import cache
from pathlib import Path

from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import words


def as_country(text: str | None) -> str | None:
    """Registers add to a name, as in `IRA, REPUBLICA ISLAMICA DO`, so the longest known start counts."""
    written = words(text or "")
    starts = (" ".join(written[:end]) for end in range(len(written), 0, -1))
    return next(filter(None, map(_codes().get, starts)), None) or parse_jurisdiction(text or "")


def local_names() -> dict[str, str]:
    """Each name's country."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: code for code, names in table.items() for name in names}


@cache
def _codes() -> dict[str, str]:
    return {" ".join(words(name)): code for name, code in local_names().items()}
