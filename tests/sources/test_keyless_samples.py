"""Every published sample of the six providers that need no key, through the real clients."""

import csv
import json
from datetime import date

import pytest

from kyb_local.demo.wire import Response
from tests.support.keyless import InProcess
from tests.support.keyless_recordings import BLOOMBERG, FOLDERS, PUMA, SHELL, recorded, samples

UNILEVER, FUND = "549300MKFYEKVRWML317", "549300LBI3LRIZ2V8V66"
ACCOUNT = "PL58103015080000000503131332"


def lei(code):
    return lambda registries: registries.company_by_lei(code, "GB")


def company(number, country):
    return lambda registries: registries.company(number, country)


def search(country):
    return lambda registries: registries.search("Anything", country, lambda _: True)


def vat(number):
    return lambda registries: registries.vat_status(number)


def account(registries):
    return registries.bank_account("PL5260250995", ACCOUNT)


DOWN, ABSENT = {"status": "unavailable"}, {"status": "not_found"}

# For each sample: the lookup that it answers, and fields of the right result or the right kind of failure.
CASES = {
    "gleif": {
        "chain_bloomberg/record.json": (lei(BLOOMBERG), {"country": "US-DE", "number": "4348344"}),
        "chain_bloomberg/direct-parent.json": (lei("549300B56MD0ZC402L06"), {"name": "Bloomberg L.P."}),
        "chain_bloomberg/ultimate-parent.json": (lei("549300RMUDWPHCUQNE66"), {"name": "Bloomberg Inc."}),
        "record_shell_plc.json": (
            lei(SHELL),
            {"number": "04366849", "former_names": ("ROYAL DUTCH SHELL PLC",)},
        ),
        "record_puma_de.json": (lei(PUMA), {"number": "HRB 13085", "incorporated_on": date(2011, 7, 25)}),
        "record_unilever.json": (lei(UNILEVER), {"number": "00041424", "status": "active"}),
        "record_lapsed_fund.json": (lei(FUND), {"number": None, "status_text": "ACTIVE, LEI LAPSED"}),
        "list_children_paged_non_latin.json": (search("JP"), {"complete": False}),
        "list_empty.json": (search("GB"), ABSENT),
        # Replies of calls that are never made must not pass for a record.
        "fuzzycompletions.json": (search("GB"), DOWN),
        "chain_bloomberg/direct-parent-relationship.json": (lei(BLOOMBERG), DOWN),
        "chain_bloomberg/ultimate-parent-relationship.json": (lei(BLOOMBERG), DOWN),
    },
    "vies": {
        "post_valid_be.json": (
            vat("BE0244142664"),
            {"valid": True, "address": "Auguste Reyerslaan 52, 1030 Schaarbeek"},
        ),
        "post_invalid_be.json": (vat("BE1234567890"), {"valid": False, "name": None}),
        "post_valid_es_name_withheld.json": (vat("ESB85905495"), {"valid": True, "name": None}),
        "post_error_ms_unavailable.json": (vat("BE0244142664"), "outage"),
        "post_error_ms_max_concurrent_req.json": (vat("BE0244142664"), "throttled"),
        "post_error_invalid_requester.json": (vat("BE0244142664"), "refused"),
        "get_error_ip_blocked.json": (vat("FR29921822466"), "refused"),
        "get_error_throttled.json": (vat("FR29921822466"), "throttled"),
    },
    "pl_krs": {
        "current_0000413516.json": (company("0000413516", "PL"), {"status": "active", "vat": "PL9721237317"}),
        "current_0000405063_mixed_owners.json": (
            company("0000405063", "PL"),
            {"incorporated_on": date(2011, 12, 13)},
        ),
        "current_0001268296_corporate_owner.json": (company("0001268296", "PL"), {"status": "active"}),
        "error_404.json": (company("0000000001", "PL"), ABSENT),
    },
    "pl_vat": {
        "search_nip_active.json": (vat("PL5260250274"), {"valid": True, "number": None}),
        "search_nip_virtual_accounts.json": (vat("PL5260250995"), {"valid": True, "number": "0000010681"}),
        "search_nip_not_found.json": (vat("PL5260250995"), {"valid": False}),
        "check_account_tak.json": (account, {"belongs_to_company": True}),
        "check_account_nie.json": (account, {"belongs_to_company": False}),
        "error_400_future_date.json": (vat("PL5260250995"), "refused"),
        "error_400_bad_nip.json": (vat("PL5260250995"), "refused"),
        "error_429_daily_limit.json": (vat("PL5260250995"), "quota_spent"),
    },
    "fr_entreprises": {
        "active_danone.json": (company("552032534", "FR"), {"status": "active", "vat": "FR27552032534"}),
        "active_with_corporate_officers.json": (company("302474648", "FR"), {"legal_form": "SAS"}),
        "ceased_association.json": (company("842019051", "FR"), {"status": "dissolved"}),
        "ceased_company.json": (company("839517323", "FR"), {"dissolved_on": date(2021, 10, 11)}),
        "empty.json": (search("FR"), ABSENT),
        "placeholder_row.json": (company("123456789", "FR"), ABSENT),
        "error_400.json": (search("FR"), "refused"),
    },
    "no_brreg": {
        "enhet_deleted.json": (
            company("989566733", "NO"),
            {"status": "dissolved", "former_names": ("FJAS AS",)},
        ),
        "enhet_bankrupt.json": (company("915330193", "NO"), {"status": "insolvent", "vat": None}),
        "search_empty.json": (search("NO"), ABSENT),
        # A list of branches is no list of companies.
        "search_underenheter.json": (search("NO"), DOWN),
    },
}
EXCEPTIONS = {
    "exception_no_known_person.json": "no one is known to control it",
    "exception_natural_persons.json": "controlled by people",
    "exception_ultimate_microsoft.json": "do not consolidate",
}


def statuses(reference_data, source):
    with (samples(reference_data, source) / "INDEX.tsv").open(encoding="utf-8") as index:
        return {row["file"]: int(row["status"]) for row in csv.DictReader(index, delimiter="\t")}


@pytest.fixture
def registries(reference_data):
    return InProcess(recorded(reference_data).answer).registries


def test_no_sample_is_left_out(reference_data):
    published = {name for source in FOLDERS for name in statuses(reference_data, source)}
    assert published == {
        *(name for cases in CASES.values() for name in cases),
        *EXCEPTIONS,
        "roller_bankrupt.json",
    }


@pytest.mark.parametrize(("source", "name"), [(source, name) for source in CASES for name in CASES[source]])
def test_sample(reference_data, source, name):
    look_up, expected = CASES[source][name]
    body = (samples(reference_data, source) / name).read_text(encoding="utf-8")
    asker = InProcess(lambda _: Response(body, statuses(reference_data, source)[name]), [source])
    answer = look_up(asker.registries)
    if isinstance(expected, str):
        assert (answer.status, asker.calls[-1].outcome) == ("unavailable", expected)
    else:
        assert {field: getattr(answer, field) for field in expected} == expected


@pytest.mark.parametrize(("name", "why"), EXCEPTIONS.items())
def test_a_reporting_exception_is_a_statement_and_no_owner(reference_data, name, why):
    registers = recorded(reference_data)
    page = json.loads((samples(reference_data, "gleif") / name).read_bytes())
    registers.pages["gleif", f"/lei-records/{PUMA}/"] = page
    registries = InProcess(registers.answer).registries
    parents, _ = registries.owners(registries.company_by_lei(PUMA, "DE"))
    assert (parents.owners, parents.discloses_people) == ((), False)
    assert [why in statement.text for statement in parents.statements] == [True, True]


def test_gleifs_parents_have_no_share(registries):
    parents, _ = registries.owners(registries.company_by_lei(BLOOMBERG, "US"))
    assert [(it.party.name, at.control, at.max_pct) for it in parents.owners for at in it.interests] == [
        ("Bloomberg L.P.", "direct_parent", None),
        ("Bloomberg Inc.", "ultimate_parent", None),
    ]


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("0000413516", [(None, True, 90), (None, True, 10)]),
        ("0000405063", [("0000325577", False, 43.1875), (None, True, 37.8125), (None, False, 10)]),
        ("0001268296", [("0001223769", False, 51), (None, True, 49)]),
    ],
)
def test_polish_stakes_are_read_from_prose_and_masked_people_are_never_named(registries, number, expected):
    found = registries.company(number, "PL")
    (owners,) = registries.owners(found)
    assert [(it.party.number, it.protected, it.interests[0].min_pct) for it in owners.owners] == expected
    assert len({it.party.id for it in owners.owners}) == len(expected)
    officers = registries.officers(found)
    assert (officers.officers, officers.complete) == ((), False)


@pytest.mark.parametrize(
    ("number", "country", "roles"),
    [
        ("302474648", "FR", ["Directeur Général", "Directeur Général", "Président de SAS"]),
        ("915330193", "NO", ["Daglig leder", "Bostyrer", "Styrets leder"]),
    ],
)
def test_officers_leave_out_auditors_and_include_a_trustee(registries, number, country, roles):
    officers = registries.officers(registries.company(number, country))
    assert ([it.role for it in officers.officers], officers.complete) == (roles, True)
