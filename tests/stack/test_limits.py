"""A limit that left something unread never ends `clear`, and one that was only just enough does.

Each case lowers its limit to `MOST`, and gives an innocent company `size` of the things that it counts.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import pytest

from kyb.domain.run.party import Party
from kyb.domain.run.policy import load_policy
from kyb.screening.background.bans import match_bans
from kyb.screening.background.peps import match_peps
from kyb.settings import load_settings
from kyb_cli.lists import fetch_missing
from kyb_local.demo import Article, Banned, Firm, Person, Stake, World, serve
from kyb_local.demo.providers import companies_house, opencorporates
from kyb_local.demo.wire import Response
from tests.support.examine import examine
from tests.support.keyless import InProcess
from tests.support.national import NATIONAL, lv_ur, us_sec
from tests.support.national.numbers import ico, regcode
from tests.support.wikidata import Wikidata, human
from tests.support.world import inhabit

MOST = 3
SURNAMES = ("Ashby", "Birch", "Colefax", "Dunmore", "Eldon", "Fryer")
ADA = Person("Ada Quillon", "1980-03")
BAKERY = Firm("QUAY BAKERY LIMITED", "99000001", officers=[ADA], owners=[Stake(ADA)])
LATVIAN = replace(BAKERY, name='SIA "Parauga koks"', number=regcode(1), country="LV")
REGISTERS = {**NATIONAL, "companies_house": companies_house.answer}


def people(size):
    return [Person(f"Ben {surname}", "1971-09") for surname in SURNAMES[:size]]


def holding(serial, **details):
    return replace(BAKERY, name=f"HARBOUR {serial} LIMITED", number=f"9800000{serial}", **details)


def owned_by(parent):
    return replace(BAKERY, owners=[Stake(parent)])


def listed(**profile):
    return Firm("Quillon Motors Inc.", "4455667", "US-DE", exempt=True, profile=profile)


def request_for(firm, **fields):
    return {"name": firm.name, "country": firm.country, "number": firm.number} | fields


@dataclass
class Bench:
    """Limits on registers need no stack, which makes them many times faster to try."""

    fixtures: pytest.FixtureRequest

    def limit(self, **values):
        for name, value in values.items():
            self.fixtures.getfixturevalue("monkeypatch").setattr(f"kyb.{name}", value)

    @cached_property
    def stack(self):
        return self.fixtures.getfixturevalue("stack")

    def examined(self, firm, *others, answer=lambda request: None, sources=tuple(REGISTERS), **fields):
        world = World([firm, *others])
        asker = InProcess(lambda it: answer(it) or REGISTERS[it.source](world, it), sources)
        lists_dir = self.fixtures.getfixturevalue("lists_dir")
        return examine(asker, sources, lists_dir, request_for(firm, **fields))

    def run(self, world, fields=None, **settings):
        with inhabit(self.stack, world, **settings):
            return self.stack.run(request_for(BAKERY, **fields or {})).assessment


@pytest.fixture(scope="module")
def lists_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    with serve(World()) as providers:
        fetch_missing(folder, load_settings(providers.environment | {"KYB_SOURCES": "ofac_sdn"}))
    return folder


BRITISH_PAGES = {
    "sources.companies_house.pages.PAGE_SIZE": 1,
    "sources.companies_house.pages.MAX_PAGES": MOST,
}
LATVIAN_PAGES = {"sources.lv_ur.client.PAGE_ROWS": 1, "sources.lv_ur.client.MAX_PAGES": MOST}


def british_officers(bench, size):
    return bench.examined(replace(BAKERY, officers=people(size)))


def british_owners(bench, size):
    gone = [Stake(person, ceased=True) for person in people(size - 1)]
    return bench.examined(replace(BAKERY, owners=[Stake(ADA), *gone]))


def a_british_parents_officers(bench, size):
    return bench.examined(owned_by(holding(1, officers=people(size))))


def latvian_officers(bench, size):
    return bench.examined(replace(LATVIAN, officers=people(size)))


def a_latvian_parents_officers(bench, size):
    return bench.examined(owned_by(replace(LATVIAN, officers=people(size))))


def latvian_members(bench, size):
    return bench.examined(
        replace(LATVIAN, owners=[Stake(ADA, 90), *(Stake(it, 1) for it in people(size - 1))])
    )


def latvian_beneficial_owners(bench, size):
    table = [lv_ur.beneficial_owner(person) for person in (ADA, *people(size - 1))]
    return bench.examined(replace(LATVIAN, profile={"beneficial_owners": table}))


def slovak_namesakes(size):
    names = ("Vzor s.r.o.", *(f"Vzor {surname} s.r.o." for surname in SURNAMES[: size - 1]))
    return [replace(BAKERY, name=name, number=ico(at), country="SK") for at, name in enumerate(names, 1)]


def slovak_search_results(bench, size):
    return bench.examined(*slovak_namesakes(size), number=None)


def search_results_for_a_parent(bench, size):
    parent, *others = slovak_namesakes(size)
    return bench.examined(owned_by(replace(parent, number="")), answer=_slovak(World([parent, *others])))


def _slovak(world):
    return lambda request: NATIONAL["sk_rpo"](world, request) if request.source == "sk_rpo" else None


def schedules(bench, size):
    filed = [us_sec.schedule(us_sec.FIRST_CIK, at, Stake(it, 6)) for at, it in enumerate(people(size))]
    return bench.examined(owned_by(listed(schedules=filed)))


def filings_opened(bench, size):
    return bench.examined(owned_by(listed(schedules=[us_sec.schedule(7, 1, Stake(ADA, 6))] * size)))


def older_lists_of_filings(bench, size):
    return bench.examined(owned_by(listed(filings=us_sec.all_filed_earlier(size))))


def listed_namesakes(bench, size):
    elsewhere = [replace(listed(), country=f"US-{state}") for state in ("TX", "NY", "OH")[: size - 1]]
    return bench.examined(owned_by(listed()), *elsewhere, answer=_american(World([listed(), *elsewhere])))


def _american(world):
    return lambda request: us_sec.answer(world, request) if request.source == "us_sec" else None


def pages_of_control_statements(bench, size):
    german = replace(BAKERY, name="QUAY GMBH", number="HRB 12", country="DE")

    def answer(request):
        if request.source != "opencorporates":
            return None
        on_first_page = replace(request, params=request.params | {"page": "1"})
        reply = opencorporates.answer(World([german]), on_first_page)
        if "statements" in request.path:
            reply.body["results"].update(page=int(request.params["page"]), total_pages=size)
        return reply

    return bench.examined(german, answer=answer, sources=["opencorporates"])


def bytes_of_a_reply(bench, size):
    return bench.examined(replace(BAKERY, profile={"padding": "x" * 10_000 * size}))


def layers(bench, size):
    top = ADA
    for serial in range(size):
        top = holding(serial, owners=[Stake(top)])
    return bench.examined(owned_by(top))


def parties(bench, size):
    return bench.examined(replace(BAKERY, owners=[Stake(person, 30) for person in people(size - 1)]))


def connected_people(bench, size):
    return bench.examined(owned_by(holding(1, officers=people(size))))


def corporate_directors(bench, size):
    return bench.examined(replace(BAKERY, officers=[ADA, *map(holding, range(size))]))


def a_parents_corporate_directors(bench, size):
    return bench.examined(owned_by(holding(9, officers=[ADA, *map(holding, range(size))])))


def disqualified_namesakes(bench, size):
    banned = [Banned(Person(ADA.name, f"195{year}-01-01")) for year in range(size)]
    return bench.run(World([BAKERY], banned=banned))


def with_names(size):
    others = [person.name for person in people(size - 1)]
    return Party(id="p", name=ADA.name, kind="person", birth_date=ADA.born, other_names=others)


def names_among_the_disqualified(bench, size):
    asker = InProcess(lambda request: companies_house.answer(World([BAKERY]), request), ["companies_house"])
    company = asker.registries.company(BAKERY.number, "GB")
    return load_policy().assess(match_bans(asker, with_names(size), company).notes)


def names_in_wikidata(bench, size):
    return load_policy().assess(match_peps(Wikidata(), with_names(size)).notes)


def matches_of_one_party(bench, size):
    def answer(request):
        harmless = {"id": "x", "caption": "Quay", "schema": "Company", "score": 0.7, "match": False}
        matches = {"results": [harmless] * MOST, "total": {"value": size}}
        return Response({"responses": dict.fromkeys(request.body["queries"], matches)})

    with serve(World()) as yente:
        yente.answer = answer
        url, sources = f"http://127.0.0.1:{yente.server_port}/yente", "companies_house,ofac_sdn,opensanctions"
        return bench.run(World([BAKERY]), KYB_SOURCES=sources, KYB_OPENSANCTIONS_URL=url)


def office_holders_of_one_name(bench, size):
    namesakes = [human(f"Q{serial}", ADA.name, "1950-05-05", P39="Q99") for serial in range(1, size + 1)]
    with Wikidata(*namesakes).served() as settings:
        return bench.run(World([BAKERY]), **settings)


def names_searched(bench, size):
    return bench.run(World([BAKERY]), {"trading_names": [f"{it} Bread" for it in SURNAMES[: size - 1]]})


def owners_searched(bench, size):
    owners = people(size)
    return bench.run(World([replace(BAKERY, owners=[Stake(person, 26) for person in owners])]))


def page_of(bench, size, text):
    page = Article(BAKERY.name, "https://news.example/a", "Local news", text.ljust(100 * size, "."))
    return bench.run(World([BAKERY], [page]))


def characters_of_a_page(bench, size):
    return page_of(bench, size, "Quay Bakery Limited opened a shop.")


def characters_of_a_page_about_an_owner(bench, size):
    return page_of(bench, size, "Ada Quillon opened a shop.")


def characters_before_the_only_mention(bench, size):
    return page_of(bench, size, "Quay Bakery Limited opened a shop.".rjust(100 * size, "\n"))


CASES = [
    (british_officers, BRITISH_PAGES, "officers_incomplete"),
    (british_owners, BRITISH_PAGES, "ownership_gap"),
    (a_british_parents_officers, BRITISH_PAGES, "limit_reached"),
    (latvian_officers, LATVIAN_PAGES, "officers_incomplete"),
    (a_latvian_parents_officers, LATVIAN_PAGES, "limit_reached"),
    (latvian_members, LATVIAN_PAGES, "ownership_gap"),
    (latvian_beneficial_owners, LATVIAN_PAGES, "ownership_gap"),
    (slovak_search_results, {"sources.sk_rpo.client.MAX_RESULTS": MOST + 1}, "company_ambiguous"),
    (search_results_for_a_parent, {"sources.sk_rpo.client.MAX_RESULTS": MOST + 1}, "ownership_gap"),
    (schedules, {"sources.us_sec.client.MAX_SCHEDULES": MOST}, "ownership_gap"),
    (filings_opened, {"sources.us_sec.client.MAX_OPENED": MOST}, "ownership_gap"),
    (older_lists_of_filings, {"sources.us_sec.client.MAX_OLDER_LISTS": MOST}, "ownership_gap"),
    (listed_namesakes, {"sources.us_sec.client.MAX_NAMESAKES": MOST}, "ownership_gap"),
    (layers, {"ownership.climb.MAX_DEPTH": MOST + 1}, "ownership_gap"),
    (parties, {"ownership.climb.MAX_PARTIES": MOST}, "ownership_gap"),
    (connected_people, {"ownership.associates.MAX_ASSOCIATES": MOST}, "limit_reached"),
    (corporate_directors, {"ownership.associates.MAX_LOOKUPS": MOST}, "controller_unknown"),
    (a_parents_corporate_directors, {"ownership.associates.MAX_LOOKUPS": MOST}, "limit_reached"),
    (
        disqualified_namesakes,
        {
            f"sources.companies_house.{it}": MOST
            for it in ("pages.PAGE_SIZE", "disqualified.PAGE_SIZE", "disqualified.MAX_NAMESAKES")
        },
        "source_unavailable",
    ),
    (names_among_the_disqualified, {"screening.background.identity.MAX_NAMES": MOST}, "limit_reached"),
    (names_in_wikidata, {"screening.background.identity.MAX_NAMES": MOST}, "limit_reached"),
    (matches_of_one_party, {}, "source_unavailable"),
    (
        pages_of_control_statements,
        {"sources.opencorporates.client.MAX_STATEMENT_PAGES": MOST},
        "ownership_gap",
    ),
    (bytes_of_a_reply, {"sources.http.MAX_REPLY_BYTES": 10_000 * MOST + 5_000}, "source_unavailable"),
    (office_holders_of_one_name, {"sources.wikidata.client.ROWS_PER_SEARCH": MOST}, "limit_reached"),
    (names_searched, {"research.checklist.MAX_NAMES": MOST}, "research_incomplete"),
    (owners_searched, {"research.checklist.MAX_OWNERS": MOST}, "research_incomplete"),
    (characters_of_a_page, {"research.tools.web.MAX_PAGE_CHARS": 100 * MOST}, "page_not_read"),
    (characters_of_a_page_about_an_owner, {"research.tools.web.MAX_PAGE_CHARS": 100 * MOST}, "page_not_read"),
    (characters_before_the_only_mention, {"research.tools.web.MAX_PAGE_CHARS": 100 * MOST}, "page_not_read"),
]


@pytest.mark.parametrize(("case", "limits", "code"), CASES, ids=[case.__name__ for case, *_ in CASES])
def test_a_limit_that_left_something_unread_says_so(request, case, limits, code):
    bench = Bench(request)
    bench.limit(**limits)
    within, past = case(bench, MOST), case(bench, MOST + 1)
    assert within.outcome == "clear", within.reasons
    assert past.outcome != "clear"
    assert code in {reason.code for reason in past.reasons}
