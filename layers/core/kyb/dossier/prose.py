"""Text as a page shows it: nothing hidden, and names in place of the ids that a terminal needs."""

import re

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from kyb.domain.customer.naming import ID, name_of
from kyb.domain.customer.record import CustomerRecord

# Controls, marks that reorder the text around them, and invisible characters. Joiners are spelling, and stay.
HIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
)
_CODE = re.compile(rf"`(?P<command>[^`\n]+)`|{ID.pattern}")


def visible(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), value)
    return "" if value is None else value


@pass_context
def prose(page: Context, text: str | None) -> Markup:
    """Sets `commands` as code, and puts ids into words. In the console they are links."""
    customer = page.get("customer")
    names = customer.names if isinstance(customer, CustomerRecord) else {}

    def readable(found: re.Match[str]) -> str:
        if found["command"]:
            return f"<code>{found['command']}</code>"
        id = found["id"]
        name = Markup("<bdi>{}</bdi>").format(visible(name_of(id, names)))
        if not page.get("is_console"):
            return Markup("{} (<code>{}</code>)").format(name, id) if id[0] in "rc" else name
        address = _address(id, found["within"], customer)
        return Markup('<a href="{}">{}</a>').format(address, name) if address else name

    return Markup(_CODE.sub(readable, str(escape(visible(text)))))


def _address(id: str, run_id: str | None, customer: CustomerRecord | None) -> str | None:
    if run_id:
        return f"/runs/{run_id}#{id}"
    if id.startswith("d-") and customer:
        return f"/customers/{customer.customer_id}/documents/{id}"
    return {"r": f"/runs/{id}", "c": f"/customers/{id}"}.get(id[0])
