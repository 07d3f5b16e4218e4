"""Which company a request names, what its registers state against it, and whose its VAT number is."""

import json
from datetime import timedelta

import pytest

from kyb.domain.run.request import parse_request
from kyb.domain.run.result import Run
from kyb.domain.value import now
from kyb.verification.identify import identify
from kyb.verification.tax import ask_bank_account, bank_account_check, vat_check
from kyb_local.demo import Firm, World
from kyb_local.demo.providers import companies_house
from kyb_local.demo.wire import Response
from tests.support import wire_records as wire
from tests.support.keyless import KEYLESS, InProcess

OTHER_NIP = "9990000020"


@pytest.fixture
def registers():
    return wire.invented()


class Case:
    def __init__(self, registers, name, country, firms=None, **fields):
        def answer(request):
            if request.source == "companies_house":
                return companies_house.answer(World(firms), request)
            return registers.answer(request)

        self.request = parse_request(json.dumps({"name": name, "country": country, **fields}))
        self.registries = InProcess(answer, (*KEYLESS, "companies_house") if firms else KEYLESS).registries
        identity = identify(Run(run_id="r", request=self.request, created_at=now()), self.registries)
        self.company, self.candidates = identity.company, identity.candidates
        self.number = self.company and self.company.number
        self.registration = identity.checks[0].check
        self.codes = {reason.code for check in identity.checks for reason in check.reasons}

    @property
    def vat(self):
        return vat_check(
            self.request, self.company, self.registries.vat_status(self.request.vat)
        ).check.status

    @property
    def bank_account(self):
        return bank_account_check(
            self.request.iban, ask_bank_account(self.request, self.company, self.registries)
        ).check.status


def named(serial, name, **fields):
    return wire.lei_record(serial, name, "SE", str(serial), **fields)


@pytest.mark.parametrize(
    ("name", "rows", "outcome"),
    [
        ("Norvane Aktiebolag", [named(1, "Norvane Holding AB"), named(2, "Norvane AB")], "2"),
        ("Norvane AB", [named(1, "Norvane AB", status="INACTIVE"), named(2, "Norvane AB")], "2"),
        ("Norvane AB", [named(2, "Norvane AB"), named(1, "Norvane AB", category="BRANCH")], "2"),
        ("Norvane AB", [named(1, "Other AB", former=["Norvane AB"]), named(2, "Norvane AB")], "2"),
        ("Norvane AB", [named(1, "Norvane HB"), named(2, "Norvane AB")], "2"),
        ("Norvane", [named(1, "Norvane HB"), named(2, "Norvane AB")], ["1", "2"]),
        ("Norvane AB", [named(1, "Norvane AB"), named(2, "Norvane AB")], ["1", "2"]),
        ("Norvane AB", [named(1, "Norvane Holding AB")], ["1"]),
        (
            "Norvane AB",
            [named(1, "Norvane AB", status="INACTIVE"), named(2, "X", former=["Norvane AB"])],
            ["1", "2"],
        ),
    ],
)
def test_a_name_identifies_one_company_or_gives_candidates(registers, name, rows, outcome):
    registers.leis = rows
    case = Case(registers, name, "SE")
    assert (case.number or [candidate.number for candidate in case.candidates]) == outcome


@pytest.mark.parametrize(
    ("name", "outcome"),
    [("Brumelle SAS", 1), ("Brumelle S.A.R.L.", 2), ("Brumelle", None), ("Brumelle SA", None)],
)
def test_a_legal_form_that_the_register_keeps_apart_tells_namesakes_apart(registers, name, outcome):
    registers.french = [
        wire.french(wire.siren(1), "BRUMELLE"),
        wire.french(wire.siren(2), "BRUMELLE", nature_juridique="5499"),
    ]
    case = Case(registers, name, "FR")
    assert (case.number, len(case.candidates)) == ((wire.siren(outcome), 0) if outcome else (None, 2))


@pytest.mark.parametrize(
    ("name", "country", "fields", "number", "codes"),
    [
        ("Wierzbex sp. z o.o.", "PL", {"vat": wire.NIP}, wire.KRS, set()),
        ("Wierzbex sp. z o.o.", "PL", {"lei": wire.lei(2)}, wire.KRS, set()),
        ("Wierzbex", "PL", {"lei": wire.lei(2), "vat": wire.NIP, "number": wire.KRS}, wire.KRS, set()),
        ("Topolex sp. z o.o.", "PL", {}, wire.KRS, {"name_former"}),
        ("Another sp. z o.o.", "PL", {"number": wire.KRS}, wire.KRS, {"name_mismatch"}),
        ("Wierzbex", "PL", {"number": wire.KRS, "lei": wire.lei(1)}, wire.KRS, {"identifiers_conflict"}),
        ("Wierzbex", "PL", {"number": wire.KRS, "vat": OTHER_NIP}, wire.KRS, {"identifiers_conflict"}),
        ("Wierzbex", "PL", {"number": wire.KRS, "lei": wire.lei(99)}, wire.KRS, {"lei_not_found"}),
        ("Wierzbex", "PL", {"number": "7"}, None, {"company_not_found"}),
        ("Tåkefjell A/S", "NO", {}, wire.ORGNR, set()),
        ("Tåkefjell", "NO", {"vat": wire.ORGNR}, wire.ORGNR, set()),
        (
            "Tåkefjell",
            "NO",
            {"number": wire.ORGNR, "vat": wire.PROPRIETOR},
            wire.ORGNR,
            {"identifiers_conflict"},
        ),
        ("Nobody AS", "NO", {}, None, {"company_not_found"}),
        ("Brumelle & Fils SARL", "FR", {"number": wire.SIREN}, wire.SIREN, {"name_variant"}),
        ("Falkenried Maschinen", "DE", {"number": "hrb-99001"}, "HRB 99001", set()),
        ("Falkenried Maschinen", "AT", {"lei": wire.lei(1)}, "HRB 99001", {"identifiers_conflict"}),
        ("Falkenried Maschinen", "DE", {"number": "HRB 5"}, None, {"registration_not_covered"}),
        ("In Another Court GmbH", "DE", {"number": "HRB 99001"}, None, {"registration_not_covered"}),
        ("Small GmbH", "DE", {"vat": wire.GERMAN_VAT}, None, {"registration_not_covered"}),
    ],
)
def test_identifiers_lead_to_each_other_and_must_agree(registers, name, country, fields, number, codes):
    case = Case(registers, name, country, **fields)
    assert (case.number, case.codes) == (number, codes)
    assert (case.registration.status == "fail") == bool(codes & {"identifiers_conflict", "company_not_found"})


def test_the_name_settles_a_number_that_two_courts_gave_out(registers):
    registers.leis.append(wire.lei_record(8, "Elsewhere GmbH", "DE", "HRB 99001", at="RA000259"))
    assert Case(registers, "Elsewhere GmbH", "DE", number="HRB 99001").company.lei == wire.lei(8)


def test_a_polish_name_alone_asks_for_the_number(registers):
    assert "needs the KRS number" in Case(registers, "Nieznana sp. z o.o.", "PL").registration.summary


@pytest.mark.parametrize(
    ("down", "fields"),
    [("pl_krs", {"lei": wire.lei(2)}), ("pl_krs", {"number": "7"}), ("pl_vat", {"vat": wire.NIP})],
)
def test_a_register_that_is_down_leaves_the_registration_open(registers, down, fields):
    registers.pages[down, ""] = Response(status=503)
    registers.leis = registers.leis if "lei" in fields else []
    case = Case(registers, "Wierzbex", "PL", **fields)
    assert (case.registration.status, case.codes) == ("inconclusive", {"source_unavailable"})


@pytest.mark.parametrize(
    ("fields", "status", "code"),
    [
        ({"status": "liquidation"}, "fail", "company_insolvent"),
        ({"status": "dissolved"}, "fail", "company_dissolved"),
        ({"age_days": 100}, "warning", "recently_incorporated"),
        ({"profile": {"has_insolvency_history": True}}, "warning", "insolvency_history"),
        (
            {"profile": {"company_status_detail": "active-proposal-to-strike-off"}},
            "warning",
            "strike_off_proposed",
        ),
        ({"profile": {"accounts": {"overdue": True}}}, "warning", "filings_overdue"),
        ({"profile": {"registered_office_is_in_dispute": True}}, "warning", "address_disputed"),
        (
            {"address": "99000001 - COMPANIES HOUSE DEFAULT ADDRESS, Cardiff, CF14 8LH"},
            "warning",
            "address_default",
        ),
    ],
)
def test_red_flags_are_found_from_a_name_alone(registers, fields, status, code):
    case = Case(registers, "Acme Ltd", "GB", firms=[Firm("ACME LTD", "99000001", **fields)])
    assert (case.registration.status, case.codes) == (status, {code})


@pytest.mark.parametrize(
    ("entity", "lapsed_days_ago", "codes"),
    [
        ({"status": "INACTIVE"}, None, {"sources_disagree"}),
        ({"legalName": {"name": "Quite Another S.A."}, "otherNames": []}, None, {"sources_disagree"}),
        ({"status": "INACTIVE"}, 400, set()),
    ],
)
def test_sources_that_disagree_are_flagged_unless_one_is_stale(registers, entity, lapsed_days_ago, codes):
    record = registers.leis[1]["attributes"]
    record["entity"] |= entity
    if lapsed_days_ago:
        then = (now() - timedelta(days=lapsed_days_ago)).isoformat()
        record["registration"] = {"status": "LAPSED", "lastUpdateDate": then}
    assert Case(registers, "Wierzbex", "PL", number=wire.KRS).codes == codes


LONG = "Molenwiek Internationale Transporten en Opslag B.V."


@pytest.mark.parametrize(
    ("name", "holder", "status", "identified"),
    [
        ("Molenwiek", "B.V. MOLENWIEK", "pass", True),
        ("Molenwiek B.V.", "MOLENWIEK B.V.||WINDMILL", "pass", False),
        ("Molenwiek B.V.", "---", "warning", False),
        (LONG, LONG[:35], "warning", False),
        ("Molenwiek B.V.", "MOLENWIEK HOLDING B.V.", "fail", False),
        ("Molenwiek Holding B.V.", "MOLENWIEK", "fail", False),
        ("Molenwiek B.V.", None, "fail", False),
    ],
)
def test_vat_is_checked_with_no_register(registers, name, holder, status, identified):
    registers.verdicts = [wire.verdict(wire.DUTCH_VAT, holder)] if holder else []
    case = Case(registers, name, "NL", vat=wire.DUTCH_VAT)
    assert (case.vat, bool(case.company)) == (status, identified)
    assert case.registration.status == "inconclusive"


@pytest.mark.parametrize(
    ("name", "country", "fields", "status"),
    [
        ("Wierzbex", "PL", {"number": wire.KRS, "iban": wire.ACCOUNT}, "pass"),
        ("Wierzbex", "PL", {"number": wire.KRS, "iban": "78999000000000000000000002"}, "fail"),
        (
            "Wierzbex",
            "PL",
            {"number": wire.KRS, "vat": OTHER_NIP, "iban": "78999000000000000000000002"},
            "fail",
        ),
        ("Wierzbex", "PL", {"number": wire.KRS, "iban": "GB82WEST12345698765432"}, "not_covered"),
        ("Jan Próbny", "PL", {"vat": OTHER_NIP, "iban": "78999000000000000000000002"}, "pass"),
        ("Someone Else", "PL", {"vat": OTHER_NIP, "iban": "78999000000000000000000002"}, "not_covered"),
        ("Tåkefjell", "NO", {"iban": "GB82WEST12345698765432"}, "not_covered"),
    ],
)
def test_an_account_passes_only_as_this_companys(registers, name, country, fields, status):
    registers.taxpayers.append(
        wire.taxpayer(OTHER_NIP, "JAN PRÓBNY", accounts=["78999000000000000000000002"])
    )
    assert Case(registers, name, country, **fields).bank_account == status
