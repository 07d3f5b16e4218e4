"""The template environment. Whatever a template prints is escaped, and hides nothing from the reader."""

import base64
import hashlib
import json
import re
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kyb.domain.identity.country import everyday_name
from kyb.domain.run import activity, kinds
from kyb.domain.run.verdict import verdict_of
from kyb.dossier import consequences, wording
from kyb.dossier.prose import HIDDEN, prose, visible
from kyb.dossier.standing import case_wording
from kyb.ownership.wording import LAWS, describe_holding, pct_range
from kyb.screening.publishers.official import PUBLISHERS
from kyb.sources.catalog import CATALOG

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE | re.ASCII)
_TITLES = {name: source.title for sources in (CATALOG, PUBLISHERS) for name, source in sources.items()}


def environment(*more_templates: BaseLoader) -> Environment:
    pages = Environment(
        loader=ChoiceLoader([*more_templates, PackageLoader("kyb.dossier")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=visible,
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
        percent=wording.percent,
        source_title=source_title,
        prose=prose,
        did=consequences.did,
        will_do=consequences.will_do,
        with_titles=_with_titles,
        changed_fact=_changed_fact,
        changed_value=_changed_value,
        withheld_from=_withheld_from,
        holding=describe_holding,
        everyday_name=everyday_name,
        declared_codes=activity.declared_codes,
        registered_codes=activity.registered_codes,
        pct=lambda ends: pct_range(*ends),
        as_json=lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    )
    pages.tests.update(web_address=_is_web_address, same_name_as=lambda a, b: a.casefold() == b.casefold())
    pages.globals.update(
        style=Markup(_style()),
        style_source=style_source(),
        laws=LAWS,
        kinds=kinds.table(),
        verdict_of=verdict_of,
        case_wording=case_wording,
        desk=None,
    )
    return pages


def source_title(name: str) -> str:
    return _TITLES.get(name, name)


def style_source() -> str:
    """Names the inline style sheet in a content security policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(_style().encode()).digest()).decode()}'"


@cache
def _style() -> str:
    return (files("kyb.dossier") / "templates" / "page.css").read_text("utf-8")


def _with_titles(text: str) -> str:
    """A sentence that names a list by its code, as in `against ofac_sdn`."""
    return re.sub(r"\b[a-z]+(_[a-z]+)+\b", lambda code: _TITLES.get(code[0], code[0]), text)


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
    return bool(url and _WEB_ADDRESS.fullmatch(url) and not HIDDEN.search(url))
