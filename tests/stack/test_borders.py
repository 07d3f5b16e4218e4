"""Whole runs whose chains of owners cross from one country's register to another's."""

import pytest

from kyb_local.demo import Firm, Listed, Person, Stake, World
from kyb_local.demo.wire import Response
from tests.support.national import across_borders, cz_ares
from tests.support.national.numbers import cnpj, ico, regcode
from tests.support.results import codes

ADA, BEN = Person("Ada Quillon", "1980-03"), Person("Ben Marrow", "1971-09")
DRAVENKO = Person("Tymur Dravenko", "1970-04")
FIRMS = {
    "GB": ("QUAY HOLDINGS LIMITED", "99000001"),
    "CZ": ("Vzorová pekárna s.r.o.", ico(1)),
    "SK": ("Ukážkové stavby, s. r. o.", ico(2)),
    "LV": ('SIA "Parauga koks"', regcode(1)),
    "GR": ("DOKIMI LOGISTICS IKE", "99001000"),
    "BR": ("AMOSTRA COMERCIO LTDA", cnpj(1)),
}


def chain(countries, top):
    for country in reversed(countries):
        top = Firm(*FIRMS[country], country, officers=[BEN], owners=[Stake(top)])
    return top


def run(stack, firm, listed=DRAVENKO, **options):
    with across_borders(stack, World([firm], listed=[Listed(listed)]), **options):
        return stack.run({"name": firm.name, "country": firm.country, "number": firm.number})


def people(result):
    names = result.ownership.names()
    return {names[it.party].title(): it.verdict for it in result.ownership.beneficial_owners["eu"]}


@pytest.mark.parametrize("countries", [("CZ", "GB"), ("GB", "SK", "CZ"), ("BR", "GB", "LV")], ids="-".join)
def test_a_chain_is_followed_to_its_people(stack, countries):
    result = run(stack, chain(countries, ADA))
    assert (result.assessment.outcome, list(people(result))) == ("clear", [ADA.name])


@pytest.mark.parametrize("countries", [("SK", "GB", "GR"), ("GB", "CZ"), ("GB", "BR")], ids="-".join)
def test_a_listed_person_is_found_across_borders(stack, countries):
    result = run(stack, chain(countries, DRAVENKO))
    assert codes(result) & {"blocked_by_ownership", "possibly_blocked_by_ownership"}


def test_an_outage_abroad_is_never_clear(stack):
    result = run(stack, chain(("GB", "SK"), ADA), answer=lambda _: Response("<html>Údržba</html>"))
    assert codes(result) == {"source_unavailable"}


@pytest.mark.parametrize(("country", "holder"), [("GB", ADA), ("CZ", ADA), ("GB", DRAVENKO)])
def test_a_us_listing_ends_the_branch_and_its_holders_are_screened(stack, country, holder):
    stakes = [Stake(Firm("Marrow Capital LP", "1", "KY"), 12), Stake(holder, 7)]
    parent = Firm("Quillon Motors Inc.", "4455667", "US-DE", owners=stakes, exempt=True)
    result = run(stack, chain([country], parent))
    assert [end.cause for end in result.ownership.ends] == ["listed"]
    assert result.assessment.outcome == ("clear" if holder is ADA else "review")


def test_sixths_come_to_the_whole(stack):
    sixth = {"typObnos": "ZLOMEK", "hodnota": "1;6"}
    members = [
        cz_ares.member(Person(f"{name} Vzorná"), sixth)
        for name in ("Eva", "Iva", "Jana", "Olga", "Věra", "Zita")
    ]
    firm = Firm(*FIRMS["CZ"], "CZ", officers=[BEN], profile={"spolecnici": [{"spolecnik": members}]})
    assert run(stack, firm).assessment.outcome == "clear"


def test_a_trustee_is_no_established_owner(stack):
    trustee = cz_ares.entry(ADA) | {"clenstvi": {"textZaOsobu": "jako Svěřenský správce"}}
    firm = Firm(
        "Vzor, a.s.", ico(1), "CZ", officers=[BEN], profile={"akcionari": [{"clenoveOrganu": [trustee]}]}
    )
    result = run(stack, firm)
    assert ([gap.cause for gap in result.ownership.gaps], people(result)) == (
        ["arrangement"],
        {ADA.name: "possible"},
    )
