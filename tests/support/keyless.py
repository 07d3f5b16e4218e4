"""The six registers that need no key, serving whatever records a test files with them."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx

from kyb.domain.value import now
from kyb.settings import load_settings, url_variable
from kyb.sources.http import exchange
from kyb.sources.routing import Registries
from kyb.sources.source import interpret
from kyb_cli.lists import fetch_missing
from kyb_local.demo import World, serve
from kyb_local.demo.wire import Received, Response

KEYLESS = ("pl_krs", "pl_vat", "fr_entreprises", "no_brreg", "vies", "gleif")
_ABSENT = Response(status=404)


@dataclass
class Registers:
    """Records are in the providers' wire shapes: see `wire_records`."""

    leis: list = field(default_factory=list)
    extracts: list = field(default_factory=list)
    taxpayers: list = field(default_factory=list)
    french: list = field(default_factory=list)
    norwegian: list = field(default_factory=list)
    verdicts: list = field(default_factory=list)
    pages: dict = field(default_factory=dict)
    """Any other body or `Response`, by source and the start of its path. A path of "" is every path."""

    def answer(self, request):
        for (source, path), page in self.pages.items():
            if source == request.source and request.path.startswith(path):
                return page if isinstance(page, Response) else Response(page)
        found = getattr(self, f"_{request.source}")(request, request.path.split("/")[-1])
        return Response(found) if found else _ABSENT

    def _gleif(self, request, last):
        if last != "lei-records":
            return next(({"data": it} for it in self.leis if it["id"] == last), None)
        rows = [it for it in self.leis if _passes(it["attributes"]["entity"], request.params)]
        return {"meta": {"pagination": {"total": len(rows)}}, "data": rows}

    def _pl_krs(self, request, last):
        headers = {"rejestr": f"Rej{request.params['rejestr']}", "numerKRS": last}.items()
        return next((it for it in self.extracts if it["odpis"]["naglowekA"].items() >= headers), None)

    def _pl_vat(self, request, last):
        subject = next((it for it in self.taxpayers if f"/nip/{it['nip']}" in request.path), None)
        if "/check/" not in request.path:
            return {"result": {"subject": subject, "requestId": "abc12-3456789"}}
        assigned = "TAK" if subject and last in subject["accountNumbers"] else "NIE"
        return {"result": {"accountAssigned": assigned, "requestId": "abc12-3456790"}}

    def _fr_entreprises(self, request, _):
        text = request.params["q"]
        rows = [it for it in self.french if it["siren"] == text or _holds(it["nom_complet"] or "", text)]
        asked_for = request.params.get("include_admin", "").split(",")
        withheld = {"immatriculation", "bodacc"}.difference(asked_for)
        rows = [{field: row[field] for field in row.keys() - withheld} for row in rows]
        return {"results": rows, "total_results": len(rows)}

    def _no_brreg(self, request, last):
        if last != "enheter":
            paths = {f"/enheter/{it['organisasjonsnummer']}": it for it in self.norwegian}
            return paths.get(request.path)
        rows = [it for it in self.norwegian if request.params["navn"].upper() in it["navn"]]
        return {"page": {"totalElements": len(rows)}} | ({"_embedded": {"enheter": rows}} if rows else {})

    def _vies(self, request, _):
        unknown = {**request.body, "valid": False, "name": "---", "address": "---"}
        return next((it for it in self.verdicts if it.items() >= request.body.items()), unknown)


def _holds(name, text):
    """Every word of the text, its legal form too."""
    return set(re.findall(r"\w+", text.upper())) <= set(re.findall(r"\w+", name.upper()))


def _passes(entity, params):
    names = (entity["legalName"], *entity["otherNames"])
    filters = {
        "filter[entity.names]": lambda text: any(_holds(it["name"], text) for it in names),
        "filter[entity.registeredAs]": lambda text: text == entity["registeredAs"],
        "filter[entity.jurisdiction]": lambda text: text == entity["jurisdiction"],
        "filter[entity.legalAddress.country]": lambda text: text == entity["legalAddress"]["country"],
    }
    return all(filters[name](text) for name, text in params.items() if name.startswith("filter"))


class InProcess:
    """Runs the real clients and routing over an injected transport, with no storage and no retries."""

    def __init__(self, answer, sources=KEYLESS):
        self.asked_at = now()
        self.calls = []
        self.settings = load_settings({})
        self.registries = Registries(self, sources, self.settings)
        self._client = httpx.Client(transport=transport(answer))

    def ask(self, source, question, read):
        address = f"http://localhost/{source.name}"
        call = exchange(
            self._client,
            source,
            question,
            base_url=address,
            key="invented-key",
            timeout_s=8,
            contact="ops@example.com",
        )
        self.calls.append(call)
        return interpret(source, call, read)


def transport(answer):
    def handle(request):
        source, _, path = request.url.path.removeprefix("/").partition("/")
        body = json.loads(request.content or "null")
        response = answer(Received(source, f"/{path}", dict(request.url.params), request.headers, body))
        if response.status is None:
            raise httpx.ConnectError("hung up")
        return httpx.Response(response.status, content=response.content, headers=response.headers)

    return httpx.MockTransport(handle)


@contextmanager
def without_keys(stack, answer, listed=(), sources=KEYLESS, **settings):
    """Serves the registers and a sanctions list on loopback, and points the stack at them."""
    with serve(World(listed=listed)) as providers:
        from_world = providers.answer

        def route(request):
            if request.source not in KEYLESS:
                return from_world(request)
            providers.requests.append(request)
            return answer(request)

        providers.answer = route
        names = (*sources, "ofac_sdn")
        urls = {url_variable(name): f"http://127.0.0.1:{providers.server_port}/{name}" for name in names}
        environ = {"KYB_SOURCES": ",".join(names), **urls, **settings}
        fetch_missing(stack.lists_dir, load_settings(environ))
        stack.configure(environ)
        yield providers
