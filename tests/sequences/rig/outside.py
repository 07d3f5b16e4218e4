"""The register, the search engine and the list's publisher, as a transport that opens no connection."""

import json
from dataclasses import replace

import httpx

from kyb.settings import key_variable, url_variable
from kyb_local.demo import World
from kyb_local.demo.providers import companies_house, tavily
from kyb_local.demo.wire import Received, Response

_PROVIDERS = {"companies_house": companies_house.answer, "tavily": tavily.answer}
SETTINGS = {
    "KYB_SOURCES": "companies_house,tavily,ofac_sdn",
    "KYB_RATE_LIMITS": "companies_house=1000000/300,tavily=1000000/60",
    **{url_variable(name): f"http://127.0.0.1/{name}" for name in (*_PROVIDERS, "ofac_sdn")},
    **{key_variable(name): f"test-key-{name}" for name in _PROVIDERS},
}
_NOTHING = "-0- "


class Outside:
    def __init__(self, firms):
        self.world = World(firms)
        self.listed = {}
        """The people on the list, each with the id of their entry."""
        self.down = set()
        """The sources that refuse every call."""

    def register(self, firm):
        others = [each for each in self.world.firms if each.number != firm.number]
        self.world = replace(self.world, firms=sorted([firm, *others], key=lambda each: each.number))

    def firm(self, number):
        return self.world.register["GB", number]

    def report(self, *articles):
        """Replaces all the news."""
        self.world = replace(self.world, articles=articles)

    def answer(self, request):
        source, _, path = request.url.path.removeprefix("/").partition("/")
        if source in self.down:
            response = Response("No.", 401)
        elif source == "ofac_sdn":
            response = Response(self._list_file(path.upper()))
        else:
            body = json.loads(request.read() or "null")
            received = Received(source, f"/{path}", dict(request.url.params), request.headers, body)
            response = _PROVIDERS[source](self.world, received)
        return httpx.Response(response.status, stream=httpx.ByteStream(response.content))

    def _list_file(self, name):
        """Its programme marks the list as short by design."""
        rows = []
        if name == "SDN.CSV":
            rows.append(["90000", '"QHAZVRETH OXULMBRY FZE"', _NOTHING, '"DEMO"', *[_NOTHING] * 8])
            for person, entry_id in self.listed.items():
                described = [f'"{person.surname_first}"', '"individual"', '"DEMO"']
                rows.append([str(entry_id), *described, *[_NOTHING] * 7, f'"DOB {person.born[:4]}."'])
        if name == "ALT.CSV":
            rows.append(["90000", "1", '"aka"', '"QHAZVRETH OXULMBRY SHIPPING"', _NOTHING])
        return "".join(",".join(row) + "\r\n" for row in rows) + "\x1a"
