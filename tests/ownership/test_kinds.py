"""Customers and holders that are no plain companies, within one run."""

import json

import pytest

from kyb.domain.errors import BadInput
from kyb.domain.run.request import parse_request
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb.ownership.bods_export import to_bods
from kyb.ownership.bods_import import analyse_bods
from kyb.settings import load_settings
from kyb_cli.lists import fetch_missing
from kyb_local.demo import Firm, Listed, Stake, World, serve
from kyb_local.demo.providers import companies_house
from tests.benchmarks.ordinary_shapes import INNOCENT, LISTED, ada, ben, cleo, dev, entry, shapes
from tests.support.examine import examine
from tests.support.keyless import KEYLESS, InProcess
from tests.support.national import NATIONAL
from tests.support.national.keyless import registers_of
from tests.support.national.numbers import ico

FROM_WORLD = {**NATIONAL, "companies_house": companies_house.answer}
SHELLS = [Firm(f"Corvessa {word} Limited", f"99031{at}", "JE") for at, word in enumerate(("One", "Two"))]
TRUST = {"name": "The Quillon Settlement", "country": "GB", "entity_kind": "trust"}
GERMAN = {"name": "Funkelwerk GmbH", "country": "DE"}
DEED = [entry(ada, "settlor"), entry(ben, "trustee"), entry(cleo, "beneficiary")]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    lists_dir = tmp_path_factory.mktemp("lists")
    with serve(World(listed=[Listed(LISTED)])) as providers:
        fetch_missing(lists_dir, load_settings(providers.environment | {"KYB_SOURCES": "ofac_sdn"}))

    def run(request, *firms, verified=False):
        world = World(firms)
        registers = registers_of(world)

        def route(asked):
            answer = FROM_WORLD.get(asked.source)
            return answer(world, asked) if answer else registers.answer(asked)

        sources = (*FROM_WORLD, *KEYLESS)
        return examine(InProcess(route, sources), sources, lists_dir, request, verified=verified)

    return run


def owners(found, regime):
    names = found.ownership.names()
    return {names[it.party]: it.verdict for it in found.ownership.beneficial_owners[regime]}


@pytest.mark.parametrize(
    ("shape", "twin"),
    list(zip(shapes(INNOCENT), shapes(LISTED), strict=True)),
    ids=[f"{it.label}, {it.request['country']}" for it in shapes(INNOCENT)],
)
def test_each_shape_clears_and_its_twin_is_stopped(check, shape, twin):
    must_be_asked = bool(shape.answer["people"])
    if must_be_asked:
        assert check(shape.request | shape.answer, *shape.firms).outcome != "clear"
    found = check(shape.request | shape.answer, *shape.firms, verified=must_be_asked)
    assert (found.outcome, found.ownership.gaps) == ("clear", ()), found.reasons
    assert found.ownership.beneficial_owners["eu"] or found.ownership.senior_managers
    assert (
        "sanctions_potential" in check(twin.request | twin.answer, *twin.firms, verified=must_be_asked).codes
    )


def test_each_shape_reads_back_alike_from_bods(check):
    for shape in shapes(INNOCENT):
        found = check(shape.request | shape.answer, *shape.firms, verified=True)
        again = analyse_bods(json.dumps(as_bods(shape, found)).encode(), "subject")
        before, after = (
            {
                (law, it.party, it.verdict)
                for law, owners in ownership.beneficial_owners.items()
                for it in owners
            }
            for ownership in (found.ownership, again)
        )
        assert (after, again.gaps) == (before, ()), shape.label


def test_each_shape_fits_the_bods_schema(check, bods_schema):
    for shape in shapes(INNOCENT):
        bods_schema.validate(as_bods(shape, check(shape.request | shape.answer, *shape.firms, verified=True)))


def as_bods(shape, found):
    facts = {"ownership": found.ownership, "officers": found.facts.officers}
    return to_bods(Result(run_id="r", created_at=now(), request=shape.request, status="completed", **facts))


def test_who_counts_in_a_trust(check):
    found = check(TRUST | {"people": DEED}, verified=True)
    everyone = dict.fromkeys((ada.name, ben.name, cleo.name), "met")
    assert [owners(found, regime) for regime in ("eu", "uk", "us")] == [everyone, everyone, {ben.name: "met"}]


def test_a_corporate_trustee_is_looked_through(check):
    trustee = [entry("Quay Trustees AG", "trustee"), entry(dev, "owner", pct=100, owns="Quay Trustees AG")]
    assert owners(check(TRUST | {"people": [*DEED, *trustee]}, verified=True), "eu")[dev.name] == "met"


def test_a_settlor_makes_a_holder_a_trust(check):
    parties = [{**it, "owns": "Quillon Settlement"} for it in DEED]
    people = [entry("Quillon Settlement", pct=100), entry(dev, "director"), *parties]
    found = check(GERMAN | {"people": people}, verified=True)
    assert (found.outcome, set(owners(found, "eu"))) == ("clear", {ada.name, ben.name, cleo.name})


def test_senior_managers_stand_in_with_the_steps_on_record(check):
    request = GERMAN | {"people": [entry(ada, "director"), entry(ben, "applicant")], "ends": "dispersed"}
    assert not check(request).ownership.senior_managers
    ownership = check(request, verified=True).ownership
    assert [(it.name, it.basis) for it in ownership.senior_managers] == [(ada.name, "verified")]
    assert "document d-1" in " ".join(ownership.steps_taken)


def british(*stakes, **details):
    firm = Firm("QUAY BAKERY LIMITED", "99000001", officers=[ada], owners=stakes, **details)
    return {"name": firm.name, "country": "GB", "number": firm.number}, firm


def czech(*stakes):
    firm = Firm("Jiskra s.r.o.", ico(1), "CZ", officers=[ada], owners=[Stake(*it) for it in stakes])
    return {"name": firm.name, "country": "CZ", "number": firm.number}, firm


SHELL_TRUSTEE = [entry(TRUST["name"], pct=100), *({**it, "owns": TRUST["name"]} for it in DEED)]
NOT_ENOUGH = {
    "a trust with no settlor": ((TRUST,), {"people": DEED[1:]}),
    "a trust with no beneficiary": ((TRUST,), {"people": DEED[:2]}),
    "a trust that nobody owns": ((TRUST,), {"people": DEED[1:], "ends": "no_owners"}),
    "a listed trust with no settlor": ((TRUST,), {"people": DEED[1:], "ends": "listed"}),
    "a regulated trust as a holder": (
        (GERMAN,),
        {
            "people": [
                entry(ada, "director"),
                entry(TRUST["name"], pct=100, entity_kind="trust", ends="regulated"),
            ]
        },
    ),
    "a regulated foundation with no board": (
        (GERMAN,),
        {
            "people": [
                entry(ada, "director"),
                entry("Quay", pct=100, entity_kind="foundation", ends="regulated"),
            ]
        },
    ),
    "an untraced trustee": ((TRUST,), {"people": [*DEED, entry("Quay Trustees AG", "trustee")]}),
    "a registered trustee abroad": (
        british(Stake(SHELLS[0], via="trust")),
        {"people": [*SHELL_TRUSTEE, entry(SHELLS[0].name, "trustee", owns=TRUST["name"])]},
    ),
    "a fund's investors": (
        (GERMAN,),
        {"entity_kind": "fund", "people": [entry(ada, "general_partner", pct=1)]},
    ),
    "a part of a sole trader": ((TRUST,), {"entity_kind": "sole_trader", "people": [entry(ada, pct=10)]}),
    "a lone general partner": ((GERMAN,), {"people": [entry(ada, "general_partner")]}),
    "a large holder beside the crowd": (
        (GERMAN,),
        {"ends": "dispersed", "people": [entry(ada, "director"), entry(SHELLS[0].name, pct=40)]},
    ),
    "only a parent's director": (
        (GERMAN,),
        {"people": [entry("Werke AG", pct=100, ends="listed"), entry(ada, "director", owns="Werke AG")]},
    ),
    "a registered parent": (
        british(Stake(SHELLS[0])),
        {"ends": "listed", "people": [entry(ada, "director")]},
    ),
    "a registered owner": (british(Stake(ben)), {"ends": "no_owners", "people": [entry(ada, "director")]}),
    "a company as a trust": (british(), {"entity_kind": "trust", "people": DEED}),
    "a regulated nominee": (
        british(Stake(SHELLS[0], via="nominee")),
        {"people": [entry(SHELLS[0].name, pct=100, ends="regulated")]},
    ),
    "a company that does not exist": (
        ({"name": "Quay Bakery Ltd", "country": "GB"},),
        {"entity_kind": "sole_trader", "people": [entry(ada, "owner")]},
    ),
}


@pytest.mark.parametrize(("known", "declared"), NOT_ENOUGH.values(), ids=NOT_ENOUGH)
def test_what_a_verified_kind_or_end_leaves_open(check, known, declared):
    request, *firms = known
    assert check(request | declared, *firms, verified=True).outcome != "clear"


def test_a_regulated_trust_need_name_no_beneficiary_and_a_regulated_fund_nobody(check):
    assert check(TRUST | {"people": DEED[:2], "ends": "regulated"}, verified=True).outcome == "clear"
    fund = entry("Harbour Fund", pct=100, entity_kind="fund", ends="regulated", country="LU")
    assert check(GERMAN | {"people": [entry(ada, "director"), fund]}, verified=True).outcome == "clear"


def test_each_kind_is_asked_for_its_own_document(check):
    actions = " ".join(reason.next_action for reason in check(TRUST).reasons)
    assert "trust deed" in actions
    request, firm = british(Stake(SHELLS[0]))
    [gap] = check(
        request | {"people": [entry(SHELLS[0].name, pct=100, entity_kind="foundation")]}, firm
    ).ownership.gaps
    assert "charter" in gap.ask_for


def test_a_sole_trader_is_not_the_company_of_that_name(check):
    namesake = Firm("ADA QUILLON LTD", "99000002", officers=[ben], owners=[Stake(ben)])
    found = check({"name": ada.name, "country": "GB", "entity_kind": "sole_trader"}, namesake)
    assert (found.facts.company, found.codes) == (None, {"registration_not_covered"})


def test_a_sole_traders_own_name_is_screened(check):
    assert check({"name": LISTED.name, "country": "GB", "entity_kind": "sole_trader"}).facts.screening.hits


@pytest.mark.parametrize(
    ("stakes", "gaps"),
    [
        ([(ada, 76), (SHELLS[0], 24)], 0),
        ([(ada, 75), (SHELLS[0], 25)], 1),
        ([(ada, 80), (SHELLS[0], 10), (SHELLS[1], 10)], 0),
        ([(ada, 70), (SHELLS[0], 15), (SHELLS[1], 15)], 1),
        ([(ada, 60), (LISTED, 30), (SHELLS[0], 10)], 0),
        ([(ada, 50), (LISTED, 40), (SHELLS[0], 10)], 1),
        (
            [
                (ada, 60),
                (
                    Firm(
                        "Most s.r.o.",
                        ico(2),
                        "CZ",
                        officers=[ben],
                        owners=[Stake(SHELLS[0], 51), Stake(ben, 49)],
                    ),
                    40,
                ),
            ],
            1,
        ),
    ],
)
def test_a_small_holder_is_a_note_unless_it_could_matter(check, stakes, gaps):
    found = check(*czech(*stakes))
    assert len(found.ownership.gaps) == gaps
    assert gaps or "ownership_small_holder" in found.codes


@pytest.mark.parametrize(("holders", "outcome"), [(2, "clear"), (3, "request_information")])
def test_verified_small_holders_may_pass_the_threshold_together_but_not_half(check, holders, outcome):
    funds = [entry(f"Harbour {word} GmbH", pct=20) for word in ("Seed", "Growth", "Angels")[:holders]]
    founders = [entry(it, "owner", "director", pct=20) for it in (ada, ben, cleo)[: 5 - holders]]
    assert check(GERMAN | {"people": [*funds, *founders]}, verified=True).outcome == outcome


def test_a_request_without_the_new_fields_is_written_as_before():
    request = parse_request(
        json.dumps(GERMAN | {"entity_kind": "company", "people": [{"name": "Ada Quillon"}]})
    )
    written = request.model_dump(mode="json")
    assert {"entity_kind", "ends", "business"}.isdisjoint({*written, *written["people"][0]})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entity_kind": "guild"}, "entity_kind"),
        ({"people": [{"name": "Ada Quillon", "kind": "person", "ends": "listed"}]}, "only an organisation"),
        ({"business": {"mcc": "casino"}}, "business.mcc"),
        ({"business": {"countries": ["Narnia"]}}, "business.countries"),
        ({"business": {"monthly_volume": -1}}, "business.monthly_volume"),
    ],
)
def test_a_bad_field_is_named(fields, cause):
    with pytest.raises(BadInput, match=cause):
        parse_request(json.dumps(GERMAN | fields))
