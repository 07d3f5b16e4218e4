"""The template environment. Whatever a template prints is escaped, and hides nothing from the reader."""

import base64
import hashlib
import json
import re
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kyb.ownership.wording import LAWS, describe_holding, pct_range
from kyb.screening.publishers import PUBLISHERS
from kyb.sources.catalog import CATALOG

# Controls, marks that reorder the text around them, and invisible characters. Joiners are spelling, and stay.
_HIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE | re.ASCII)
_ACRONYM = re.compile(r"\b(vat|lei|pep|iban|ofac|uk|eu|html|bods)\b", re.IGNORECASE)
_TITLES = {name: source.title for sources in (CATALOG, PUBLISHERS) for name, source in sources.items()}

_WORDS = {
    "bad": "critical high fail confirmed conflicts reject refused",
    "warn": "medium warning inconclusive potential possible escalate "
    "unavailable stale missing dissolved insolvent throttled outage quota_spent unreadable",
    "good": "low pass approve checked current active",
}
_TONES = {word: tone for tone, words in _WORDS.items() for word in words.split()}


def environment(*more_templates: BaseLoader) -> Environment:
    pages = Environment(
        loader=ChoiceLoader([*more_templates, PackageLoader("kyb.dossier")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(
        words=_words,
        when=_when,
        tone=lambda word: _TONES.get(word, "plain"),
        source_title=lambda name: _TITLES.get(name, name),
        holding=describe_holding,
        pct=lambda ends: pct_range(*ends),
        as_json=lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    )
    pages.tests["web_address"] = _is_web_address
    pages.globals.update(style=Markup(_style()), style_source=style_source(), laws=LAWS, desk=None)
    return pages


def style_source() -> str:
    """Names the inline style sheet in a content security policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(_style().encode()).digest()).decode()}'"


@cache
def _style() -> str:
    return (files("kyb.dossier") / "templates" / "page.css").read_text("utf-8")


def _visible(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), value)
    return "" if value is None else value


def _is_web_address(url: str | None) -> bool:
    return bool(url and _WEB_ADDRESS.fullmatch(url) and not _HIDDEN.search(url))


def _words(code: str) -> str:
    """One of our own codes, such as `vat_not_covered`, as a label."""
    text = _ACRONYM.sub(lambda found: found[0].upper(), code.replace("_", " "))
    return text[:1].upper() + text[1:]


def _when(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"
