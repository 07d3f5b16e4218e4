import json
from base64 import b64decode
from contextlib import ExitStack

import pytest

from kyb.sources.companies_house.client import CompaniesHouse
from kyb_local.demo import Firm, Person, Stake, World, serve
from tests.support.direct import DirectAsker
from tests.support.recordings import play_recordings, sample, samples

SOURCE = "companies_house"
NUMBER = "99000001"
PSC = "persons-with-significant-control$"
ADA = Person("Ada Quillon", "1970-05")


@pytest.fixture
def open_register():
    with ExitStack() as opened:

        def open_register(*others, **details):
            world = World([Firm("ACME WIDGETS LTD", NUMBER, **details), *others])
            return Register(opened.enter_context(serve(world)))

        yield open_register


@pytest.fixture
def recorded(open_register, reference_data):
    register = open_register()
    play_recordings(register.providers, reference_data)
    return register


class Register:
    def __init__(self, providers):
        self.providers = providers
        asker = DirectAsker(providers)
        self.client = CompaniesHouse(asker, asker.settings)

    def answer(self, path, body="", status=200):
        self.providers.override(SOURCE, status, body, path=path)

    def company(self, number=NUMBER):
        return self.client.company(number, "GB")

    def officers(self, number=NUMBER):
        return self.client.officers(self.company(number))

    def owners(self, number=NUMBER):
        return self.client.owners(self.company(number))

    def owner_filed_as(self, **row):
        row = {"kind": "corporate-entity-person-with-significant-control", "name": "Parent Ltd"} | row
        self.answer(PSC, page(row))
        [owner] = self.owners().owners
        return owner


def page(*rows, total=None):
    return {"items": rows, "start_index": 0, "total_results": total or len(rows)}


def test_the_key_is_the_user_name_of_basic_authentication(open_register):
    register = open_register()
    register.company()
    credentials = register.providers.requests[0].headers["authorization"].removeprefix("Basic ")
    assert b64decode(credentials) == b"demo-key-companies_house:"


def test_a_number_is_padded_and_a_malformed_or_foreign_one_is_never_sent(open_register):
    register = open_register(Firm("PARENT LTD", "00314159"))
    assert register.company("314159").name == "PARENT LTD"
    assert register.company("999999999").status == "not_found"
    assert register.client.company("314159", "JE").status == "not_covered"
    assert [request.path for request in register.providers.requests] == ["/company/00314159"]


def test_the_lists_of_a_company_that_does_not_exist_are_not_taken_for_empty(open_register):
    register = open_register()
    stranger = register.company().model_copy(update={"number": "99999999"})
    register.answer(f"officers|{PSC}", page())
    assert register.client.officers(stranger).status == "not_found"
    assert register.client.owners(stranger).status == "not_found"


@pytest.mark.parametrize(
    ("word", "status"),
    [("open", "active"), ("removed", "dissolved"), ("administration", "insolvent"), ("novel", "unknown")],
)
def test_status(open_register, word, status):
    company = open_register(status=word).company()
    assert (company.status, company.status_text) == (status, word)


@pytest.mark.parametrize(
    ("profile", "codes"),
    [
        ({"has_insolvency_history": False, "accounts": {"overdue": False}}, []),
        ({"has_insolvency_history": True}, ["insolvency_history"]),
        ({"company_status_detail": "active-proposal-to-strike-off"}, ["strike_off_proposed"]),
        ({"accounts": {"next_accounts": {"overdue": True}}}, ["filings_overdue"]),
        ({"confirmation_statement": {"overdue": True}}, ["filings_overdue"]),
        ({"registered_office_is_in_dispute": True}, ["address_disputed"]),
        ({"undeliverable_registered_office_address": True}, ["address_disputed"]),
        ({"registered_office_address": {"po_box": "4385", "locality": "Cardiff"}}, ["address_default"]),
        ({"registered_office_address": {"po_box": "43850", "locality": "Cardiff"}}, []),
    ],
)
def test_red_flags(open_register, profile, codes):
    assert [flag.code for flag in open_register(profile=profile).company().red_flags] == codes


def test_officers_are_read_from_every_page(open_register):
    found = open_register(officers=[Person(f"Ada Quillon{n}") for n in range(71)]).officers()
    assert found.complete
    assert len({officer.id for officer in found.officers}) == 71


def test_a_list_past_the_bound_is_incomplete(open_register):
    found = open_register(officers=[Person(f"Ada Quillon{n}") for n in range(701)]).officers()
    assert (len(found.officers), found.complete) == (700, False)


@pytest.mark.parametrize(
    "second",
    [(500, ""), (404, ""), (200, page(total=41)), (200, page({"resigned_on": "2020-01-01"}, total=41))],
)
def test_a_second_page_that_fails_is_empty_or_repeats_leaves_the_first_incomplete(open_register, second):
    register = open_register()
    register.providers.override(SOURCE, *second, path="officers")
    first = page({"name": "QUILLON, Ada", "officer_role": "director"}, total=41)
    register.providers.override(SOURCE, body=first, path="officers", times=1)
    found = register.officers()
    assert (len(found.officers), found.complete) == (1, False)


def test_resigned_officers_are_left_out_and_companies_are_told_from_people(open_register):
    register = open_register()
    rows = [
        {"name": "GONE, Al", "officer_role": "director", "resigned_on": "2020-01-01"},
        {
            "name": "HERE, Bo",
            "officer_role": "secretary",
            "former_names": [{"forenames": "Bo", "surname": "Was"}],
        },
        {"name": "NOMINEES, INC.", "officer_role": "corporate-secretary"},
        {"name": "OLD NOMINEES LIMITED", "officer_role": "nominee-director"},
    ]
    register.answer("officers", page(*rows) | {"total_results": "4"})
    assert [(it.kind, it.role, it.other_names) for it in register.officers().officers] == [
        ("person", "secretary", ("Bo Was",)),
        ("company", "corporate secretary", ()),
        ("other", "nominee director", ()),
    ]


def test_people_are_merged_by_name_and_birth_date_and_never_by_name_alone(open_register):
    undated, older = Person("Bo Vance", born=None), Person(ADA.name, "1950-01")
    other = Firm(
        "OTHER LTD", "99000002", officers=[undated, older], owners=[Stake(Person("Dr Ada Quillon", ADA.born))]
    )
    register = open_register(other, officers=[undated, ADA])
    ours, theirs = ([it.id for it in register.officers(number).officers] for number in (NUMBER, other.number))
    assert len({*ours, *theirs}) == 4
    assert register.owners(other.number).owners[0].party.id == ours[1]


@pytest.mark.parametrize(
    ("nature", "meaning"),
    [
        ("ownership-of-shares-25-to-50-percent", ("shares", 25, 50, True, False, None, None)),
        ("voting-rights-50-to-75-percent-as-firm", ("votes", 50, 75, True, True, None, "firm")),
        ("ownership-of-shares-75-to-100-percent-as-trust", ("shares", 75, 100, False, False, None, "trust")),
        (
            "voting-rights-more-than-25-percent-registered-overseas-entity",
            ("votes", 25, 100, True, False, None, None),
        ),
        ("right-to-appoint-and-remove-members", ("control", None, None, False, False, "board", None)),
        ("significant-influence-or-control", ("control", None, None, False, False, "influence", None)),
        (
            "registered-owner-as-nominee-person-scotland",
            ("control", None, None, False, False, None, "nominee"),
        ),
        ("a-right-invented-tomorrow", ("control", None, None, False, False, None, None)),
    ],
)
def test_natures_of_control(open_register, nature, meaning):
    [interest] = open_register().owner_filed_as(natures_of_control=[nature]).interests
    assert tuple(interest.model_dump().values()) == meaning


@pytest.mark.parametrize(
    ("country", "place", "law", "expected"),
    [
        ("England", "Companies House", "Companies Act 2006", ("GB", "00314159")),
        ("England & Wales", "", "", ("GB", "00314159")),
        ("U.K.", "", "", ("GB", "00314159")),
        ("Northern Ireland", "", "", ("GB", "00314159")),
        ("", "Companies House", "", ("GB", "00314159")),
        ("", "Registrar Of Companies For Scotland", "", ("GB", "00314159")),
        ("Jersey", "Companies House", "Companies (Jersey) Law 1991", ("JE", "314159")),
        ("", "Companies House Gibraltar", "", ("GI", "314159")),
        ("Ireland", "", "", ("IE", "314159")),
        ("British Virgin Islands", "", "", ("VG", "314159")),
        ("Isle Of Man", "", "Companies Act 2006", ("IM", "314159")),
        ("Usa", "New Jersey", "", ("US-NJ", "314159")),
        ("New South Wales", "", "", ("AU", "314159")),
        ("United Kingdom", "Companies House", "Jersey Law", (None, None)),
        ("Channel Islands", "Companies House", "", (None, None)),
        ("Channel Islands, Uk", "", "", (None, None)),
        ("Jersey, Channel Islands", "", "", ("JE", "314159")),
        ("Atlantis", "Companies House", "", (None, None)),
        ("DE", "", "", (None, None)),
        ("", "", "Companies Act 2006", ("GB", "00314159")),
        ("", "Registrar Of Companies", "Companies Act 1985", ("GB", "00314159")),
        ("Engalnd", "", "", ("GB", "00314159")),
        ("United Kingdon", "", "", ("GB", "00314159")),
        ("London", "", "", ("GB", "00314159")),
        ("Manchester", "N/A", "The Companies Act, 2006", ("GB", "00314159")),
        ("", "Registrar Of Companies", "Companies Law", (None, None)),
        ("Jersy", "Registrar Of Companies", "Companies Act 2006", ("JE", "314159")),
        ("St Helier", "", "Companies Act 2006", ("JE", "314159")),
        ("London, Ontario", "", "", (None, None)),
        ("Channel Islands", "", "Companies Act 2006", (None, None)),
    ],
)
def test_an_owners_number_is_kept_only_when_its_register_is_certain(
    open_register, country, place, law, expected
):
    filed = {"country_registered": country, "place_registered": place, "legal_authority": law}
    party = open_register().owner_filed_as(identification=filed | {"registration_number": "314159"}).party
    assert (party.country, party.number) == expected


@pytest.mark.parametrize(
    ("filed", "number"), [("sc 1234", "SC001234"), ("N/A", None), ("0", None), (None, None)]
)
def test_an_owners_number_as_filers_write_it(open_register, filed, number):
    identification = {"country_registered": "Scotland", "registration_number": filed}
    assert open_register().owner_filed_as(identification=identification).party.number == number


def test_only_current_owners_count(open_register):
    owners = open_register(owners=[Stake(Person("Al Gone"), ceased=True), Stake(ADA)]).owners().owners
    assert [(owner.party.name, owner.party.birth_date) for owner in owners] == [("Ada Quillon", "1970-05")]


@pytest.mark.parametrize("details", [{"owners": [Stake(None)]}, {"profile": {"has_super_secure_pscs": True}}])
def test_a_protected_person_is_an_owner(open_register, details):
    assert [owner.protected for owner in open_register(**details).owners().owners] == [True]


def test_no_rows_no_statement_and_no_exemption_is_no_data(open_register):
    found = open_register().owners()
    assert (found.owners, found.statements, found.exemption) == ((), (), None)


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("no-individual-or-entity-with-signficant-control-partnership", "no_owner"),
        ("psc-exists-but-not-identified", "unidentified"),
        ("restrictions-notice-issued-to-psc", "non_compliance"),
        ("all-beneficial-owners-identified", "other"),
        ("a-statement-invented-tomorrow", "unidentified"),
    ],
)
def test_statements_are_read_beside_owners(open_register, code, kind):
    found = open_register(owners=[Stake(ADA)], statements=[code]).owners()
    assert [statement.kind for statement in found.statements] == [kind]


def test_withdrawn_statements_and_ended_exemptions_do_not_count(open_register):
    register = open_register()
    register.answer("statements", page({"statement": "psc-details-not-confirmed", "ceased_on": "2020-01-01"}))
    ended = {
        "exemption_type": "psc-exempt",
        "items": [{"exempt_from": "2017-01-01", "exempt_to": "2020-01-01"}],
    }
    register.answer("exemptions", {"exemptions": {"psc_exempt": ended}})
    found = register.owners()
    assert (found.statements, found.exemption) == ((), None)


def test_unread_statements_keep_the_owners_and_leave_the_answer_incomplete(open_register):
    register = open_register(owners=[Stake(ADA)])
    register.answer("statements", status=500)
    found = register.owners()
    assert (len(found.owners), found.complete) == (1, False)


@pytest.mark.parametrize("path", ["statements", "exemptions"])
def test_an_outage_is_not_taken_for_nothing_filed(open_register, path):
    register = open_register()
    register.answer(path, status=500)
    assert register.owners().status == "unavailable"


@pytest.mark.parametrize(
    "body",
    ["<html></html>", "", "null", [], {}, {"total_results": 1}, {"total_results": 0, "items": {}}, page({})],
)
def test_an_unknown_shape_is_unreadable(open_register, body):
    register = open_register()
    company = register.company()
    register.answer(f"search|officers|{PSC}", body)
    answers = [
        register.client.search("Acme", "GB"),
        register.client.officers(company),
        register.client.owners(company),
    ]
    register.answer("", body)
    for answer in [*answers, register.company()]:
        assert (answer.status, "could not be read" in answer.detail) == ("unavailable", True)


def test_the_profile_of_another_company_is_refused(open_register):
    assert open_register(profile={"company_number": "99000002"}).company().status == "unavailable"


def test_search(open_register):
    register = open_register(*(Firm(f"ACME {n} LTD", f"980000{n:02}") for n in range(40)))
    found = register.client.search("Acme Ltd", "GB")
    assert (len(found.companies), found.complete) == (41, True)
    assert register.client.search("Nobody Ltd", "GB").status == "not_found"


def test_a_search_row_gives_the_former_name_that_matched(open_register):
    register = open_register(former_names=["OLD TIMES LIMITED", "ELDER LTD"])
    [company] = register.client.search("Old Times Ltd", "GB").companies
    assert company.former_names == ("OLD TIMES",)


def test_a_search_that_counts_rows_and_gives_none_is_unreadable(open_register):
    register = open_register()
    register.answer("search", page(total=3))
    assert register.client.search("Acme", "GB").status == "unavailable"


def test_a_search_row_with_no_title_is_passed_over(open_register):
    register = open_register()
    register.answer("search", page({"company_number": "1"}, {"company_number": NUMBER, "title": "ACME  LTD"}))
    assert [company.name for company in register.client.search("Acme", "GB").companies] == ["ACME LTD"]


@pytest.mark.parametrize(
    ("number", "name", "status", "former_names"),
    [
        ("00445790", "TESCO PLC", "active", 2),
        ("04138203", "ROYAL MAIL GROUP LIMITED", "active", 3),
        ("SC535479", "JR GIRDERS LTD", "dissolved", 1),
        ("00041424", "UNILEVER PLC", "active", 0),
    ],
)
def test_recorded_profiles(recorded, number, name, status, former_names):
    company = recorded.company(number)
    assert (company.name, company.status, len(company.former_names)) == (name, status, former_names)
    assert (company.red_flags, company.provenance.url[-17:]) == ((), f"/company/{number}")


def test_recorded_listed_company_is_exempt_and_its_shortened_officer_list_is_incomplete(recorded):
    assert recorded.owners("00445790").exemption == "PSC exempt as trading on UK regulated market"
    found = recorded.officers("00445790")
    assert ([officer.birth_date for officer in found.officers], found.complete) == ([None, "1983-05"], False)


@pytest.mark.parametrize(
    ("number", "owners"),
    [
        ("04138203", ["03229377"]),
        ("SC535479", [None]),
        ("07640868", ["11120527"]),
        ("11120527", ["11032205", "11116433"]),
        ("11032205", ["11032246"]),
        ("11116433", ["15920551"]),
        ("11032246", []),
        ("15920551", []),
    ],
)
def test_recorded_owners(recorded, number, owners):
    assert [owner.party.number for owner in recorded.owners(number).owners] == owners


def test_recorded_delaware_owner_and_statement(recorded, reference_data):
    recorded.answer(PSC, sample(reference_data, SOURCE, "03977902_psc_foreign_corporate.json"))
    recorded.answer("statements", sample(reference_data, SOURCE, "05124262_psc_statements.json"))
    found = recorded.owners()
    assert [(it.party.country, it.party.number) for it in found.owners] == [("US-DE", "5786925")]
    assert [it.kind for it in found.statements] == ["non_compliance"]


def test_recorded_search(recorded, reference_data):
    recorded.answer("search", sample(reference_data, SOURCE, "search_HOKO_paged.json"))
    found = recorded.client.search("HOKO", "GB")
    assert (len(found.companies), found.complete) == (20, False)
    assert [it.status for it in found.companies if it.name == "HOKO LIMITED"] == ["active", "dissolved"]
    assert [it.number for it in found.companies if it.is_branch] == ["FC038542", "BR023637"]


@pytest.mark.parametrize(
    ("name", "status", "expected"),
    [
        ("error_401.json", 401, "unavailable"),
        ("error_404_profile.json", 404, "not_found"),
        ("error_500_nine_char_number.json", 500, "unavailable"),
    ],
)
def test_recorded_errors(recorded, reference_data, name, status, expected):
    recorded.answer("", sample(reference_data, SOURCE, name), status)
    assert recorded.company().status == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("super-secure", [("person", True, False)]),
        ("super-secure-beneficial-owner", [("person", True, False)]),
        ("legal-person", [("other", False, True)]),
        ("legal-person-beneficial-owner", [("other", False, True)]),
        ("individual-beneficial-owner", []),
        ("corporate-entity-beneficial-owner", []),
    ],
)
def test_rare_kinds_of_owner(recorded, reference_data, name, expected):
    recorded.answer(PSC, page(json.loads(sample(reference_data, SOURCE, f"rare_kinds/{name}.json"))))
    owners = recorded.owners().owners
    assert [(it.party.kind, it.protected, it.flagged_as_sanctioned) for it in owners] == expected


def test_every_published_code_has_a_meaning(recorded, reference_data):
    codes = json.loads((samples(reference_data, SOURCE).parent / "enumerations.json").read_text())
    for nature in codes["natures_of_control"]:
        [interest] = recorded.owner_filed_as(natures_of_control=[nature]).interests
        assert (interest.min_pct is not None) == ("percent" in nature) == (interest.interest != "control")
        assert interest.min_pct or interest.control or interest.via == "nominee"
    for status in codes["company_status"]:
        recorded.answer(NUMBER, {"company_number": NUMBER, "company_name": "A", "company_status": status})
        assert recorded.company().status != "unknown"
