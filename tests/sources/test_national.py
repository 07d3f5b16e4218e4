"""What the contracts of the national registers describe and no recording shows."""

from decimal import Decimal

import pytest

from kyb.domain.lookup import Missing
from kyb_local.demo import Firm, Person, Stake, World
from kyb_local.demo.wire import Response
from tests.support.national import br_cnpj, cz_ares, gr_gemi, lv_ur, registries_of, sk_rpo, us_sec
from tests.support.national.numbers import afm, cnpj, ico, regcode

ADA, BEN = Person("Ada Quillon", "1980-03"), Person("Ben Marrow", "1971-09")
NUMBERS = {"CZ": ico(1), "SK": ico(1), "LV": regcode(1), "GR": "99001000", "BR": cnpj(1)}
ENDED = {"datumVymazu": "2020-01-01"}


def firm(country, name="Vzor", owners=None, **profile):
    stakes = [Stake(ADA)] if owners is None else owners
    return Firm(name, NUMBERS[country], country, officers=[ADA], owners=stakes, profile=profile)


def company_of(subject, answer=lambda request: None):
    return registries_of(World([subject]), answer).company(subject.number, subject.country)


def owners_of(subject, answer=lambda request: None):
    return registries_of(World([subject]), answer).owners(company_of(subject))[0]


def held(answer):
    return {it.party.name.title(): (it.interests[0].min_pct, it.interests[0].max_pct) for it in answer.owners}


def remark(code, words):
    return [{"value": {"code": code, "value": words}}]


@pytest.mark.parametrize(
    ("subject", "status", "flags"),
    [
        (firm("CZ", 'Vzor s.r.o. "v likvidaci"'), "insolvent", []),
        (firm("CZ", konkursy=[{}]), "insolvent", []),
        (firm("CZ", konkursy=[{"zruseniKonkursu": [{}]}]), "active", ["insolvency_history"]),
        (firm("CZ", insolvence=[ENDED]), "active", ["insolvency_history"]),
        (firm("CZ", obchodniJmeno=[{"hodnota": "Vzor", **ENDED}], **ENDED), "dissolved", []),
        (firm("CZ", stavSubjektu="POZASTAVENY"), "unknown", []),
        (firm("CZ", exekuce=[{"hodnota": "Exekuční příkaz"}]), "active", ["register_warning"]),
        (firm("CZ", exekuce=[ENDED]), "active", []),
        (
            firm("LV", company=[{"name": "Vzor", "type": "SIA", "closed": " ", "terminated": " "}]),
            "active",
            [],
        ),
        (firm("SK", "Vzor s.r.o. v konkurze"), "insolvent", []),
        (firm("SK", legalStatuses=remark("10", "Zrušená spoločnosť")), "insolvent", []),
        (firm("SK", legalStatuses=remark("77", "Iný stav")), "active", ["register_warning"]),
        (firm("SK", termination="2023-07-05", fullNames=[], addresses=[]), "dissolved", []),
        (firm("LV", insolvency=[{"proceeding_ended_on": None}]), "insolvent", []),
        (firm("LV", insolvency=[{"proceeding_ended_on": "2019-01-01"}]), "active", ["insolvency_history"]),
        (firm("LV", liquidation=[{}]), "insolvent", []),
        (firm("LV", company=[{"name": "Vzor", "type": "SIA", "closed": "R"}]), "dissolved", []),
        (firm("GR", status={"id": 7}), "insolvent", []),
        (firm("GR", status={"id": 18}), "dissolved", []),
        (firm("GR", status={"id": 21}), "unknown", []),
        (firm("BR", situacao_cadastral=4), "unknown", ["register_warning"]),
        (firm("BR", situacao_cadastral=8), "dissolved", []),
        (firm("BR", situacao_especial="FALIDO"), "insolvent", []),
        (firm("BR", situacao_especial="ESPOLIO DE EMPRESARIO"), "active", ["register_warning"]),
        (firm("BR", "VZOR LTDA EM RECUPERAÇÃO JUDICIAL"), "insolvent", []),
    ],
)
def test_status(subject, status, flags):
    company = company_of(subject)
    assert (company.name, company.status) == (subject.name, status)
    assert [flag.code for flag in company.red_flags] == flags


@pytest.mark.parametrize(
    "subject",
    [
        firm("CZ", pravniForma=[{"hodnota": "421"}]),
        firm("SK", legalForms=[{"value": {"code": "421"}}]),
        firm("LV", company=[{"name": "Vzor", "type": "FIL"}]),
        firm("GR", isBranch=True),
        firm("BR", identificador_matriz_filial=2),
        firm("BR", pais="ESTADOS UNIDOS"),
    ],
)
def test_a_branch_is_marked(subject):
    assert company_of(subject).is_branch


@pytest.mark.parametrize("country", ["CZ", "SK", "LV", "GR"])
def test_shares_are_exact(country):
    answer = owners_of(firm(country, owners=[Stake(ADA, 62.5), Stake(BEN, 37.5)]))
    assert held(answer) == {ADA.name: (62.5, 62.5), BEN.name: (37.5, 37.5)}
    assert not answer.statements


@pytest.mark.parametrize("country", ["CZ", "SK", "GR"])
def test_one_who_sold_up_is_a_former_owner(country):
    answer = owners_of(firm(country, owners=[Stake(BEN, ceased=True), Stake(ADA, ceased=True), Stake(ADA)]))
    assert held(answer) == {ADA.name: (100, 100)}
    assert [party.name.title() for party in answer.former] == [BEN.name]


@pytest.mark.parametrize("country", ["CZ", "SK", "GR", "BR"])
def test_a_register_that_names_no_shareholder_says_why(country):
    (statement,) = owners_of(firm(country, "Vzor, a.s.", owners=[])).statements
    assert (statement.kind, "joint-stock" in statement.text) == ("other", True)


@pytest.mark.parametrize("country", ["CZ", "GR"])
def test_shares_that_fall_short_of_the_whole_leave_someone_unidentified(country):
    assert [it.kind for it in owners_of(firm(country, owners=[Stake(ADA, 40)])).statements] == [
        "unidentified"
    ]


@pytest.mark.parametrize(
    "subject",
    [
        Firm("Ada Quillon - truhlářství", ico(1), "CZ"),
        firm(
            "SK", "Ada Quillon - STOLÁRSTVO", [], legalForms=[{"value": {"code": "101"}}], statutoryBodies=[]
        ),
        firm("LV", owners=[], company=[{"name": "IK Quillon", "type": "IK"}]),
        firm("GR", "QUILLON ADA PAVLOS", [], legalType={"descr": "ΑΤΟΜΙΚΗ"}, persons=[]),
        firm("BR", "99.000.001 ADA QUILLON", [], codigo_natureza_juridica=2135, qsa=None),
    ],
)
def test_a_sole_trader_owns_and_runs_the_firm(subject):
    assert held(owners_of(subject)) == {ADA.name: (100, 100)}
    assert registries_of(World([subject])).officers(company_of(subject)).complete


@pytest.mark.parametrize(
    "subject",
    [
        firm("CZ", spolecnici=[{"spolecnik": [{"osoba": {"jinaOsoba": {"nazev": "X"}}}]}]),
        firm("CZ", spolecnici={"spolecnik": []}),
        firm("CZ", spolecnici=[{"spolecnik": [cz_ares.member(ADA)], "tichySpolecnik": [{}]}]),
        firm("CZ", akcionari=[{"akcionar": [cz_ares.entry(ADA)]}]),
        firm(
            "SK", stakeholders=[{"stakeholderType": {"code": "99", "value": "Spoločník"}, "otherName": "X"}]
        ),
        firm("LV", members=[{"entity_type": "NEVER_SEEN", "name": "X"}]),
        firm("GR", persons=[{"category": "Εταίροι", "otherName": "X"}]),
        firm("BR", qsa={}),
    ],
)
def test_an_unknown_shape_is_unreadable_and_never_no_owner(subject):
    assert owners_of(subject).status == "unavailable"


@pytest.mark.parametrize(
    ("country", "vat"), [("CZ", f"CZ{ico(1)}"), ("LV", f"LV{regcode(1)}"), ("GR", f"EL{afm(99001)}")]
)
def test_a_vat_number_leads_to_the_company(country, vat):
    assert registries_of(World([firm(country)])).company_by_vat(vat, country).number == NUMBERS[country]


@pytest.mark.parametrize("country", ["CZ", "BR"])
def test_a_bare_404_is_a_wrong_address_and_no_absent_company(country):
    assert company_of(firm(country), lambda _: Response("Not Found", 404)).status == "unavailable"


@pytest.mark.parametrize(
    ("sizes", "pct"),
    [
        ([("ZLOMEK", "1;4")], 25),
        ([("PROCENTA", "1;4")], Decimal("1.4")),
        ([("TEXT", "1/5"), ("TEXT", "0,40 %")], Decimal("20.4")),
        ([("TEXT", "jedna polovina")], None),
        ([("TEXT", "10%"), ("TEXT", "zbytek")], None),
        ([("KORUNY", "50;00")], None),
        ([("ZLOMEK", "1;0")], None),
        ([], None),
    ],
)
def test_a_czech_share_is_exact_or_unknown(sizes, pct):
    member = cz_ares.member(ADA, *({"typObnos": kind, "hodnota": text} for kind, text in sizes))
    assert held(owners_of(firm("CZ", spolecnici=[{"spolecnik": [member]}]))) == {ADA.name: (pct, pct)}


def test_czech_joint_holders_each_hold_some_of_the_share():
    joint = {
        "podilnik": list(map(cz_ares.entry, (ADA, BEN))),
        "podil": [{"velikostPodilu": {"hodnota": "100%"}}],
    }
    assert held(owners_of(firm("CZ", spolecnici=[{"spolecnyPodil": [joint]}]))) == {
        ADA.name: (0, 100),
        BEN.name: (0, 100),
    }


def test_a_czech_entry_ends_with_what_encloses_it():
    answer = owners_of(firm("CZ", spolecnici=[{"spolecnik": [cz_ares.member(BEN)], **ENDED}]))
    assert (answer.owners, len(answer.former)) == ((), 1)


@pytest.mark.parametrize(("remark", "via"), [("ve svěřenském fondu Vzor", "trust"), ("základní podíl", None)])
def test_a_remark_on_a_czech_share_may_tell_of_a_trust(remark, via):
    member = cz_ares.member(ADA) | {"podil": [{"text": remark}]}
    assert owners_of(firm("CZ", spolecnici=[{"spolecnik": [member]}])).owners[0].interests[0].via == via


def test_a_hidden_czech_member_is_an_owner_still():
    hidden = {"osoba": {"skrytyUdaj": {"hodnota": "Údaj je skryt"}}}
    assert owners_of(firm("CZ", spolecnici=[{"spolecnik": [hidden]}])).owners[0].protected


@pytest.mark.parametrize(
    ("deposits", "expected"),
    [
        ([(ADA, 2500), (ADA, 2500)], {ADA.name: (100, 100)}),
        ([(ADA, 2000)], {ADA.name: (None, None)}),
        ([(ADA, 1000), (BEN, 4000)], {ADA.name: (20, 20), BEN.name: (80, 80)}),
    ],
)
def test_slovak_deposits_count_only_when_they_come_to_the_capital(deposits, expected):
    assert held(owners_of(firm("SK", deposits=[sk_rpo.deposit(*each) for each in deposits]))) == expected


def test_a_slovak_deposit_with_no_name_leaves_the_shares_unknown():
    assert held(owners_of(firm("SK", deposits=[{"amount": sk_rpo.CAPITAL}]))) == {ADA.name: (None, None)}


def test_a_slovak_members_surname_at_birth_is_kept():
    member = sk_rpo.entry(ADA, "99", "Spoločník")
    member["personName"]["givenFamilyNames"] = ["Marrow"]
    assert owners_of(firm("SK", stakeholders=[member])).owners[0].party.other_names == ("Ada Marrow",)


def test_an_unknown_slovak_stakeholder_is_screened_and_may_be_an_owner():
    subject = firm("SK", stakeholders=[sk_rpo.entry(BEN, "77", "Iná osoba")])
    assert [it.kind for it in owners_of(subject).statements] == ["unidentified"]
    assert BEN.name in [
        it.name for it in registries_of(World([subject])).officers(company_of(subject)).officers
    ]


def test_latvian_shares_are_reckoned_over_every_page():
    small = [Stake(Person(f"Holder Number{serial}"), 0.25) for serial in range(120)]
    answer = owners_of(firm("LV", owners=[*small, Stake(ADA, 70)]))
    assert (len(answer.owners), held(answer)[ADA.name], answer.complete) == (121, (70, 70), True)


@pytest.mark.parametrize("members", [[], [{"entity_type": "DEPOSITORY", "name": "", "number_of_shares": 0}]])
def test_a_latvian_beneficial_owner_does_not_stand_in_for_unknown_holders(members):
    answer = owners_of(firm("LV", members=members))
    assert ([it.kind for it in answer.statements], list(held(answer))) == (["unidentified"], [ADA.name])


def test_a_failed_latvian_table_is_no_empty_table():
    def down(column):
        return lambda it: Response({"success": False}) if f'"{column}"' in it.params["filters"] else None

    assert company_of(firm("LV"), down("debtor_registration_number")).status == "unavailable"
    answer = owners_of(firm("LV"), down("legal_entity_registration_number"))
    assert (list(held(answer)), answer.failure.status) == ([ADA.name], "unavailable")


def test_a_latvian_member_lives_where_the_table_of_beneficial_owners_says():
    (owner,) = owners_of(firm("LV", beneficial_owners=[lv_ur.beneficial_owner(ADA, "KP")])).owners
    assert (owner.party.residence, owner.party.birth_date) == ("KP", "1980-03-12")


@pytest.mark.parametrize(
    ("filed", "name"),
    [
        ("ΜΠΟΥΡΑΣ ΕΥΑΓΓΕΛΟΣ ΠΑΥΛ. ", "EVANGELOS BOURAS"),
        ("Ευθυμίου Χρήστος του Νικολάου", "CHRISTOS EFTHYMIOU"),
        ("ΔΟΚΙΜΑΚΗ ΑΡΕΤΗ ", "ARETI DOKIMAKI"),
        ("ΔΟΚΙΜΑΚΗ ΑΡΕΤΗ ΑΓ. ", "ARETI DOKIMAKI"),
    ],
)
def test_a_greek_name_is_romanised_without_the_fathers(filed, name):
    partner = gr_gemi.person(ADA, "Εταίροι", "Μέλος", personName=filed)
    assert [owner.party.name for owner in owners_of(firm("GR", persons=[partner])).owners] == [name]


def greek_partner(**fields):
    return firm("GR", persons=[gr_gemi.person(ADA, "Εταίροι", "Μέλος", **fields)])


def test_a_foreigners_name_in_greek_letters_is_also_read_as_it_sounds():
    (owner,) = owners_of(greek_partner(personName="ΝΤΡΑΒΕΝΚΟ ΤΙΜΟΥΡ ΟΛΕΓΚ ")).owners
    assert "TIMOUR DRAVENKO" in owner.party.other_names


@pytest.mark.parametrize("name", ["ALFA BETA LTD", "ΑΛΦΑ ΒΗΤΑ Α.Ε."])
def test_a_company_filed_as_a_greek_person_keeps_its_whole_name(name):
    (owner,) = owners_of(greek_partner(personName=name)).owners
    assert (owner.party.name, owner.party.kind) == (name, "company")


def test_whoever_acts_for_a_greek_corporate_partner_is_listed():
    subject = greek_partner(businessName="ALFA BETA LTD")
    officers = registries_of(World([subject])).officers(company_of(subject))
    assert ([officer.name.title() for officer in officers.officers], officers.complete) == ([ADA.name], False)


def test_a_brazilian_silent_partnership_has_partners_who_are_not_named():
    answer = owners_of(firm("BR", qsa=[br_cnpj.partner(ADA, "Sócio Ostensivo")]))
    assert [statement.kind for statement in answer.statements] == ["unidentified"]


def test_brazilian_partners_have_no_shares_and_managers_own_nothing():
    listed = [
        br_cnpj.partner(ADA, "Sócio"),
        br_cnpj.partner(BEN, "Diretor"),
        br_cnpj.partner(BEN, "Cotas em Tesouraria"),
    ]
    assert held(owners_of(firm("BR", qsa=listed))) == {ADA.name: (None, None)}


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("IRA, REPUBLICA ISLAMICA DO", "IR"),
        ("IRAQUE", "IQ"),
        ("COREIA, REP.POP.DEMOCRATICA", "KP"),
        ("PORTUGAL", "PT"),
    ],
)
def test_a_brazilian_partner_may_live_abroad(written, code):
    partner = br_cnpj.partner(ADA, "Sócio Pessoa Física Residente no Exterior") | {"pais": written}
    assert owners_of(firm("BR", qsa=[partner])).owners[0].party.residence == code


def listing(name="Quillon Motors Inc.", country="US-DE", **profile):
    """The SEC's answer on a company that another source has identified."""
    listed = Firm("Quillon Motors Inc", "1234567", "US-DE", exempt=True, profile=profile)
    company = company_of(firm("CZ")).model_copy(
        update={"name": name, "country": country, "number": "1234567"}
    )
    return registries_of(World([listed])).owners(company)[0]


def test_a_listing_is_an_exemption():
    assert "Nasdaq" in listing().exemption


@pytest.mark.parametrize(
    "unlisted",
    [
        {"name": "Quillon Motors LLC"},
        {"name": "Quillon Motors Holdings Inc"},
        {"country": "US-TX"},
        {"exchanges": ["OTC"]},
        {"exchanges": [None]},
        {"stateOfIncorporation": "E9"},
    ],
)
def test_a_namesake_or_a_quote_over_the_counter_is_no_listing(unlisted):
    assert isinstance(listing(**unlisted), Missing)


def test_only_each_filers_newest_schedule_about_this_company_counts():
    fund, ours = Firm("Marrow Fund LP", "1"), us_sec.FIRST_CIK
    schedules = [
        us_sec.schedule(ours, 1, Stake(ADA, 0)),
        us_sec.schedule(ours + 1, 2, Stake(Firm("Quillon Motors Inc", "2"), 60)),
        us_sec.schedule(ours, 3, Stake(fund, 8), Stake(BEN, 9)),
        us_sec.schedule(ours, 1, Stake(ADA, 30)),
        us_sec.schedule(ours, 3, Stake(fund, 40)),
    ]
    assert held(listing(schedules=schedules)) == {BEN.name: (9, 9), fund.name.title(): (0, 8)}


@pytest.mark.parametrize(
    ("number", "country", "is_cik"),
    [
        ("9900001", "US", True),
        ("CIK 9900001", "US-DE", True),
        ("0009900001", "US-DE", True),
        ("9900001", "US-DE", False),
    ],
)
def test_a_states_number_is_not_taken_for_a_cik(number, country, is_cik):
    found = registries_of(World([Firm("Quillon Inc", "1", "US-DE")])).company(number, country)
    assert found.status == ("unknown" if is_cik else "not_found")
