"""The template environment. Whatever a template prints is escaped, and hides nothing from the reader."""

import base64
import hashlib
import json
import re
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from kyb.domain.verdict import verdict_of
from kyb.dossier import wording
from kyb.ownership.wording import LAWS, describe_holding, pct_range
from kyb.screening.publishers import PUBLISHERS
from kyb.sources.catalog import CATALOG

# Controls, marks that reorder the text around them, and invisible characters. Joiners are spelling, and stay.
_HIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE | re.ASCII)
_CODE = re.compile(r"`([^`\n]+)`|\b(r-[0-9a-f]{20}|h-[0-9a-f]{12})\b")
_TITLES = {name: source.title for sources in (CATALOG, PUBLISHERS) for name, source in sources.items()}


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
        words=wording.words,
        phrase=wording.phrase,
        tone=wording.tone,
        day=wording.day,
        when=wording.when,
        span=wording.span,
        source_title=lambda name: _TITLES.get(name, name),
        prose=_prose,
        changed_fact=_changed_fact,
        changed_value=_changed_value,
        withheld_from=_withheld_from,
        holding=describe_holding,
        pct=lambda ends: pct_range(*ends),
        as_json=lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    )
    pages.tests["web_address"] = _is_web_address
    pages.globals.update(
        style=Markup(_style()), style_source=style_source(), laws=LAWS, verdict_of=verdict_of, desk=None
    )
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


def _prose(text: str | None) -> Markup:
    """A sentence written for a terminal, with its `commands` and ids set as code."""
    escaped = str(escape(_visible(text)))
    return Markup(_CODE.sub(lambda found: f"<code>{found[1] or found[2]}</code>", escaped))


def _changed_fact(fact: str) -> str:
    """Such as `hit on Ann Lee (ofac_sdn 17)`, in which only the list's name is a code."""
    titled = re.sub(r"\((\w+) (\S+)\)$", lambda at: f"({_TITLES.get(at[1], at[1])}, entry {at[2]})", fact)
    return wording.words(fact) if fact.endswith(" check") else titled[:1].upper() + titled[1:]


def _changed_value(value: str | None, fact: str) -> str:
    is_code = fact in ("outcome", "status") or fact.endswith(" check") or fact.startswith("hit on ")
    return wording.words(value) if value and is_code else value or "—"


def _withheld_from(code: str) -> str:
    """The guard's code, such as `tavily-result-withheld`."""
    source, _, part = code.removesuffix("-withheld").rpartition("-")
    title = _TITLES.get(source, wording.words(source))
    return f"A question to {title}" if part == "query" else f"A reply from {title}"


def _is_web_address(url: str | None) -> bool:
    return bool(url and _WEB_ADDRESS.fullmatch(url) and not _HIDDEN.search(url))
