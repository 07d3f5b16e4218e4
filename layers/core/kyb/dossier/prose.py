"""Text as a page shows it: nothing hidden, and names in place of the ids that a terminal needs."""

import re

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from kyb.domain.customer.record import CustomerRecord
from kyb.dossier.wording import when

# Controls, marks that reorder the text around them, and invisible characters. Joiners are spelling, and stay.
HIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
)
_CODE = re.compile(
    r"`(?P<command>[^`\n]+)`|\b(?:(?P<hit>h-[0-9a-f]{12}) in )?(?:run )?(?P<run>r-[0-9a-f]{20})\b"
)


def visible(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), value)
    return "" if value is None else value


@pass_context
def prose(page: Context, text: str | None) -> Markup:
    """Sets `commands` as code. In the console, the runs and hits of the page's customer become links."""
    customer = page.get("customer") if page.get("desk") else None

    def readable(found: re.Match[str]) -> str:
        if found["command"]:
            return f"<code>{found['command']}</code>"
        if customer and found["run"] in customer.run_ids:
            return _link(customer, found["run"], found["hit"])
        return found[0].replace(found["run"], f"<code>{found['run']}</code>")

    return Markup(_CODE.sub(readable, str(escape(visible(text)))))


def _link(customer: CustomerRecord, run_id: str, hit_id: str | None) -> Markup:
    run = customer.runs[run_id]
    for hit in run.hits:
        if hit.hit_id == hit_id:
            name = visible(hit.party_name)
            return Markup('<a href="/runs/{}#{}"><bdi>{}</bdi></a>').format(run_id, hit_id, name)
    return Markup('<a href="/runs/{}">the check of {}</a>').format(run_id, when(run.started_at))
