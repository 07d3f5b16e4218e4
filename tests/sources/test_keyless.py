"""What the contracts of the keyless registers describe and no sample shows, and routing between sources."""

import pytest

from kyb_local.demo import Firm, Person, Stake, World
from kyb_local.demo.providers import opencorporates
from kyb_local.demo.wire import Response
from tests.support import wire_records as wire
from tests.support.keyless import KEYLESS, InProcess

DOWN = Response(status=503)


@pytest.fixture
def registers():
    return wire.invented()


@pytest.fixture
def registries(registers):
    return InProcess(registers.answer).registries


@pytest.mark.parametrize(
    ("sentence", "pct"),
    [
        ("500 UDZIAŁÓW O ŁĄCZNEJ WARTOŚCI 25.000,00 ZŁ", 50),
        ("500 udziałów o łącznej wysokości 25 000 zł", 50),
        ("500 UDZIAŁÓW O WARTOŚCI 50 ZŁ KAŻDY, O ŁĄCZNEJ WARTOŚCI 25\u00a0000,- ZŁ", 50),
        ("500 UDZIAŁÓW O ŁĄCZNEJ WARTOŚCI NOMINALNEJ 25.000,00 (DWADZIEŚCIA PIĘĆ TYSIĘCY) ZŁOTYCH", 50),
        ("500 UDZIAŁÓW O WARTOŚCI 50 ZŁ KAŻDY", None),
        ("500 UDZIAŁÓW O ŁĄCZNEJ WARTOŚCI 25 TYS. ZŁ", None),
        ("500 UDZIAŁÓW O ŁĄCZNEJ WARTOŚCI 25,000.00 ZŁ", None),
        ("500 UDZIAŁÓW O ŁĄCZNEJ WARTOŚCI 250.000,00 ZŁ", None),
        ("500 UDZIAŁÓW O WARTOŚCI NOMINALNEJ 50 ZŁ", None),
        ("500 UDZIAŁÓW", None),
    ],
)
def test_a_polish_stake_is_exact_or_unknown(registers, registries, sentence, pct):
    registers.extracts = [wire.extract(wire.KRS, "A", wire.NIP, [wire.masked(posiadaneUdzialy=sentence)])]
    (owner,) = registries.owners(registries.company(wire.KRS, "PL"))[0].owners
    assert (owner.interests[0].min_pct, owner.interests[0].max_pct) == (pct, pct)


@pytest.mark.parametrize(
    ("name", "fields", "status"),
    [
        ("FUNDACJA WIERZBA", {"book": "S"}, "active"),
        ("WIERZBEX S.A. W LIKWIDACJI", {}, "insolvent"),
        ("WIERZBEX S.A.", {"dzial6": {"postepowanieUpadlosciowe": [{"a": 1}]}}, "insolvent"),
        ("WIERZBEX S.A.", {"dzial6": {"polaczeniePodzialPrzeksztalcenie": [{"a": 1}]}}, "active"),
        (
            "WIERZBEX S.A.",
            {"dzial6": {"zawieszenieWznowienie": [{"dataWznowienia": "01.02.2020"}]}},
            "active",
        ),
        (
            "WIERZBEX S.A.",
            {"dzial6": {"zawieszenieWznowienie": [{"dataZawieszenia": "01.02.2020"}]}},
            "unknown",
        ),
        ("WIERZBEX S.A.", {"dzial6": {"neverSeenBefore": [{"a": 1}]}}, "unknown"),
    ],
)
def test_polish_status(registers, registries, name, fields, status):
    registers.extracts = [wire.extract(wire.KRS, name, wire.NIP, **fields)]
    assert registries.company(wire.KRS, "PL").status == status


def test_an_empty_polish_extract_means_struck_off(registers, registries):
    history = {"dzial1": {"danePodmiotu": {"nazwa": [{"nazwa": "OLD S.A."}, {"nazwa": "LAST S.A."}]}}}
    registers.pages["pl_krs", "/api/krs/OdpisAktualny"] = Response(status=204)
    registers.pages["pl_krs", "/api/krs/OdpisPelny"] = {"odpis": {"dane": history}}
    company = registries.company(wire.KRS, "PL")
    assert (company.status, company.name, company.former_names) == ("dissolved", "LAST S.A.", ("OLD S.A.",))


def test_a_french_company_with_a_liquidator_is_insolvent(registers, registries):
    registers.french = [wire.french(wire.SIREN, "BRUMELLE", role="Liquidateur")]
    assert registries.company(wire.SIREN, "FR").status == "insolvent"


def test_a_norwegian_number_may_be_a_branchs(registers, registries):
    registers.pages["no_brreg", "/underenheter/999000029"] = wire.norwegian("999000029", "AVD", ("BEDR", ""))
    assert registries.company("999000029", "NO").is_branch


def test_only_the_parent_in_a_norwegian_group_is_an_owner(registers, registries):
    def node(number, *children):
        link = {"knytningsform": {"kode": "KDAT"}, "grunnlag": "99,5%"}
        return {"organisasjonsnummer": number, "navn": f"N{number} AS", "children": children, **link}

    group = node("1", node("2", node(wire.ORGNR, node("3")), node("4")))
    registers.pages["no_brreg", "/konsernstruktur"] = group
    (answer,) = registries.owners(registries.company(wire.ORGNR, "NO"))
    assert [(it.party.number, it.interests[0].min_pct) for it in answer.owners] == [("2", 99.5)]


def test_a_number_from_another_authority_is_not_the_registers(registers, registries):
    registers.leis = [wire.lei_record(7, "Fenwick Fund", "GB", "123456", at="RA000592")]
    assert registries.company_by_lei(wire.lei(7), "GB").number is None
    assert registries.company("00123456", "GB").status == "not_found"


def test_a_parent_that_cannot_be_fetched_is_an_outage(registers, registries):
    registers.pages = {("gleif", f"/lei-records/{wire.lei(1)}/"): DOWN}
    assert registries.owners(registries.company_by_lei(wire.lei(1), "DE"))[0].status == "unavailable"


@pytest.mark.parametrize(
    ("source", "look_up"),
    [
        ("fr_entreprises", lambda it: it.company(wire.SIREN, "FR")),
        ("fr_entreprises", lambda it: it.search("Brumelle", "FR", lambda _: True)),
        ("pl_krs", lambda it: it.company("0000000007", "PL")),
        ("pl_vat", lambda it: it.vat_status("PL9990000020")),
        ("gleif", lambda it: it.company("HRB 1", "DE")),
    ],
)
def test_an_outage_is_never_masked_by_another_sources_no(registers, source, look_up):
    registers.pages[source, ""] = DOWN
    answer = look_up(with_aggregator(registers))
    assert (answer.status, answer.source) == ("unavailable", source)


def with_aggregator(registers, *firms):
    def answer(request):
        if request.source == "opencorporates":
            return opencorporates.answer(World(firms), request)
        return registers.answer(request)

    return InProcess(answer, (*KEYLESS, "opencorporates")).registries


def test_vies_confirms_a_number_while_the_tax_office_is_down(registers, registries):
    registers.pages["pl_vat", ""] = DOWN
    assert registries.vat_status(f"PL{wire.NIP}").provenance.source == "vies"


def test_an_aggregators_officers_are_screened_but_do_not_stand_in_for_the_registers(registers):
    registries = with_aggregator(
        registers, Firm("BRUMELLE", wire.SIREN, "FR", officers=[Person("Ada Quillon")])
    )
    company = registries.company(wire.SIREN, "FR")
    registers.pages["fr_entreprises", ""] = DOWN
    officers = registries.officers(company)
    assert (len(officers.officers), officers.complete) == (1, False)


def test_the_official_registers_no_is_final(registers):
    asker = InProcess(registers.answer)
    assert asker.registries.company(wire.siren(9), "FR").source == "fr_entreprises"
    assert {call.source for call in asker.calls} == {"fr_entreprises"}


def test_the_aggregators_no_outranks_the_directorys(registers):
    assert with_aggregator(registers).company("1", "SE").source == "opencorporates"


def test_what_is_not_covered_names_the_key_that_would_help(registers, registries):
    registers.leis = [wire.lei_record(7, "Fenwick Ltd", "GB", "123456", at="RA000585")]
    company = registries.company_by_lei(wire.lei(7), "GB")
    for missing in (registries.officers(company), registries.owners(company)[-1]):
        assert missing.status == "not_covered"
        assert "KYB_COMPANIES_HOUSE_API_KEY" in missing.detail


def proceedings(status):
    return {"bodacc": {"procedure_collective": {"statut": status}}}


@pytest.mark.parametrize(
    ("fields", "status", "flags"),
    [
        ({"immatriculation": {"date_radiation": "2024-02-01"}}, "dissolved", []),
        ({"bodacc": {"radiation": {"est_radie": True}}}, "dissolved", []),
        ({"bodacc": {"radiation": {"est_radie": True}}, "nature_juridique": "1000"}, "unknown", []),
        (proceedings("liquidation_judiciaire"), "insolvent", []),
        (proceedings("sauvegarde"), "insolvent", []),
        (proceedings("cloturee"), "active", ["insolvency_history"]),
        ({"nombre_etablissements": 2, "nombre_etablissements_ouverts": 0}, "active", ["register_warning"]),
        (
            {"immatriculation": None, "bodacc": {"radiation": None, "procedure_collective": None}},
            "active",
            [],
        ),
    ],
)
def test_a_french_company_that_sirene_calls_active(registers, registries, fields, status, flags):
    registers.french = [wire.french(wire.SIREN, "BRUMELLE", **fields)]
    company = registries.company(wire.SIREN, "FR")
    assert (company.status, [flag.code for flag in company.red_flags]) == (status, flags)


def test_a_french_sole_trader_is_the_owner(registers, registries):
    registers.french = [
        wire.french(wire.SIREN, "ODILE VERLAINE (ATELIER BLEU)", None, nature_juridique="1000")
    ]
    company = registries.company(wire.SIREN, "FR")
    (owner,) = registries.owners(company)[0].owners
    assert (company.other_names, owner.interests[0].min_pct) == (("ATELIER BLEU",), 100)
    assert owner.party.id == registries.officers(company).officers[0].id


@pytest.mark.parametrize("section", ["wspolnicyPartnerzy", "jedynyAkcjonariusz", "komplementariusze"])
def test_every_polish_section_that_names_owners_is_read(registers, registries, section):
    registers.extracts[0]["odpis"]["dane"]["dzial1"][section] = [{"nazwa": "ORBANTA HOLDING LIMITED"}]
    owners = registries.owners(registries.company(wire.KRS, "PL"))[0].owners
    assert [(it.party.name, it.masked) for it in owners] == [
        ("A*** K*****", True),
        ("ORBANTA HOLDING LIMITED", False),
    ]


def test_a_polish_branch_names_its_company_and_that_companys_home(registers, registries):
    section = registers.extracts[0]["odpis"]["dane"]["dzial1"]
    foreign = {"nazwaFormaPrawnaPrzedsiebiorcyZagranicznego": "ORBANTA LIMITED"}
    head_office = {"siedzibaIAdresZakladuGlownego": {"kraj": "WIELKA BRYTANIA"}}
    section["danePodmiotuZagranicznego"] = section.pop("danePodmiotu") | foreign
    section["siedzibaIAdresPodmiotuZagranicznego"] = section.pop("siedzibaIAdres") | head_office
    section["wspolnicySpzoo"] = []
    company = registries.company(wire.KRS, "PL")
    assert (company.is_branch, company.home_country, company.address) == (True, "GB", "UL. PRÓBNA 1, ŁÓDŹ")
    assert [it.party.name for it in registries.owners(company)[0].owners] == ["ORBANTA LIMITED"]


@pytest.mark.parametrize(
    ("fields", "status", "flags"),
    [
        ({"underRekonstruksjonsforhandlingDato": "2026-01-05"}, "insolvent", 0),
        ({"underUtenlandskInsolvensbehandlingDato": "2026-01-05"}, "insolvent", 0),
        ({"paategninger": [{"tekst": "Foretaket er uten styre"}]}, "active", 1),
    ],
)
def test_norwegian_trouble_beyond_the_three_flags(registers, registries, fields, status, flags):
    registers.norwegian[0].update(fields)
    company = registries.company(wire.ORGNR, "NO")
    assert (company.status, len(company.red_flags)) == (status, flags)


def test_a_dead_proprietor_leaves_the_owner_unidentified(registers, registries):
    roles = registers.pages["no_brreg", f"/enheter/{wire.PROPRIETOR}/roller"]
    roles["rollegrupper"][0]["roller"][0]["person"]["erDoed"] = True
    answer = registries.owners(registries.company(wire.PROPRIETOR, "NO"))[0]
    assert [it.kind for it in answer.statements] == ["unidentified"]


def test_what_gleif_says_beside_an_active_status(registers, registries):
    dissolving = [{"events": [{"type": "DISSOLUTION", "status": "IN_PROGRESS"}]}]
    registers.leis = [
        wire.lei_record(1, "A", "DE", eventGroups=dissolving),
        wire.lei_record(2, "B", "DE", expiration={"date": "2020-01-01T00:00:00Z"}),
        wire.lei_record(3, "C", "DE", headquartersAddress={"country": "IR"}),
    ]
    first, second, third = (registries.company_by_lei(wire.lei(serial), "DE") for serial in (1, 2, 3))
    assert (first.status, second.status, third.address_country) == ("insolvent", "dissolved", "IR")


def from_aggregator(**fields):
    record = {"name": "Quay Inc", "jurisdiction_code": "us_de", "company_number": "1", "inactive": False}

    def answer(request):
        return Response({"results": {"company": record | fields, "statements": []}})

    registries = InProcess(answer, ["opencorporates"]).registries
    return registries, registries.company("1", "US-DE")


@pytest.mark.parametrize("words", ["Converted/Closed", "Merged out", "gelöscht", "Radiée", "Cancelled"])
def test_an_aggregators_flag_does_not_outweigh_the_registers_words(words):
    assert from_aggregator(current_status=words)[1].status == "unknown"


def test_an_agent_for_service_is_not_the_board():
    rows = [{"name": "Ada Quillon", "position": "agent"}, {"name": "Ben Marrow", "end_date": "2026-01-05"}]
    registries, company = from_aggregator(officers=[{"officer": row} for row in rows])
    officers = registries.officers(company)
    assert (officers.complete, [party.name for party in officers.former]) == (False, ["Ben Marrow"])


def test_an_aggregators_controlling_entity_is_screened_and_ends_no_branch():
    registries, company = from_aggregator(controlling_entity={"name": "Orbanta Holding Limited"})
    (answer,) = registries.owners(company)
    assert ([it.party.name for it in answer.owners], len(answer.statements)) == (
        ["Orbanta Holding Limited"],
        1,
    )


@pytest.mark.parametrize(
    ("words", "flags"), [("Revoked", ["register_warning"]), ("Good Standing", []), (None, [])]
)
def test_a_bad_standing_is_a_warning_and_not_merely_unknown(words, flags):
    _, company = from_aggregator(current_status=words, inactive=None)
    assert [flag.code for flag in company.red_flags] == flags


@pytest.mark.parametrize(
    ("country", "pct", "is_short"), [("DE", 50, True), ("DE", 60, False), ("GB", 30, False)]
)
def test_an_aggregators_minority_owner_does_not_account_for_the_company(country, pct, is_short):
    firm = Firm("Falkenried", "99000001", country, owners=[Stake(Person("Ada Quillon"), pct)])
    asker = InProcess(lambda request: opencorporates.answer(World([firm]), request), ["opencorporates"])
    (answer,) = asker.registries.owners(asker.registries.company(firm.number, country))
    assert [statement.kind for statement in answer.statements] == (["unidentified"] if is_short else [])
