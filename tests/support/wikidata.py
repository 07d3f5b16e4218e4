"""A Wikidata on loopback that holds the items it is given."""

from contextlib import contextmanager
from datetime import UTC, datetime

import httpx

from kyb.domain.identity.legal_forms import words
from kyb.sources.http import exchange
from kyb.sources.source import interpret
from kyb_local.demo import World, serve
from kyb_local.demo.wire import Received, Response

CONTACT = "ops@example.com"


def snak(value):
    """Of an item's id, of a date as precise as it is written, or of None for an unknown value."""
    if value is None:
        return {"snaktype": "somevalue"}
    if value.startswith("Q"):
        return {"snaktype": "value", "datavalue": {"value": {"id": value}}}
    parts = value.split("-")
    time = "-".join([*parts, "01", "01"][:3])
    return {
        "snaktype": "value",
        "datavalue": {"value": {"time": f"+{time}T00:00:00Z", "precision": 8 + len(parts)}},
    }


def claim(value, start=None, end=None, rank="normal"):
    qualifiers = {name: [snak(day)] for name, day in (("P580", start), ("P582", end)) if day}
    return {"mainsnak": snak(value), "rank": rank, "qualifiers": qualifiers}


def item(id, label, language="en", **claims):
    """Each property takes a value, a claim, or a list of them."""
    listed = {name: given if isinstance(given, list) else [given] for name, given in claims.items()}
    return {
        "id": id,
        "labels": {language: {"language": language, "value": label}},
        "claims": {
            name: [each if isinstance(each, dict) else claim(each) for each in given]
            for name, given in listed.items()
        },
    }


def human(id, label, born=None, **claims):
    return item(id, label, P31="Q5", P569=born, **claims)


class Wikidata:
    asked_at = datetime(2026, 12, 1, tzinfo=UTC)

    def __init__(self, *items):
        self.items = {each["id"]: each for each in items}
        self.requests = []
        self.intercept = lambda params: None
        """May give a response in place of the true one."""

    def answer(self, request):
        self.requests.append(request)
        return self.intercept(request.params) or Response(self._body(request.params))

    def _body(self, params):
        if params["action"] == "wbgetentities":
            ids = params["ids"].split("|")
            return {"entities": {id: self.items.get(id, {"id": id, "missing": ""}) for id in ids}}
        if params["action"] == "wbsearchentities":
            start = words(params["search"])
            ids = [id for id in self.items if any(name[: len(start)] == start for name in self._names(id))]
            return {"search": [{"id": id} for id in ids]}
        wanted = set(words(params["srsearch"].partition("haswbstatement")[0]))
        holders = [id for id, each in self.items.items() if "P39" in each.get("claims", ())]
        ids = [id for id in holders if wanted <= {word for name in self._names(id) for word in name}]
        rows = [{"title": id} for id in ids[: int(params["srlimit"])]]
        return {"query": {"searchinfo": {"totalhits": len(ids)}, "search": rows}}

    def _names(self, id):
        aliases = (alias for listed in self.items[id].get("aliases", {}).values() for alias in listed)
        return [words(term["value"]) for term in (*self.items[id]["labels"].values(), *aliases)]

    def ask(self, source, question, read):
        """As an asker, with no gateway and no socket."""
        transport = httpx.MockTransport(self._respond)
        options = {"base_url": "http://localhost", "key": None, "timeout_s": 8}
        return interpret(
            source, exchange(httpx.Client(transport=transport), source, question, **options), read
        )

    def _respond(self, request):
        response = self.answer(Received("wikidata", "", dict(request.url.params), {}))
        return httpx.Response(response.status, content=response.content)

    @contextmanager
    def served(self):
        """Yields the settings that turn it on beside the demo's register and list."""
        with serve(World()) as server:
            server.answer = self.answer
            yield {
                "KYB_SOURCES": "companies_house,ofac_sdn,wikidata",
                "KYB_WIKIDATA_URL": f"http://127.0.0.1:{server.server_port}/w/api.php",
                "KYB_CONTACT": CONTACT,
            }
