"""The owners, directors and trading names that a batch reads from its rows."""

import pytest

from kyb.batch.sheet import read_sheet
from kyb.domain.errors import BadInput
from kyb.spreadsheet.names import read_names
from kyb_cli.files import spreadsheet_at

ADA = {"name": "Ada Quillon", "roles": ["owner"], "pct": 60, "birth_date": "1970-05-21"}


@pytest.fixture
def read(tmp_path):
    def read(header, *rows, date_order=None):
        lines = [f"Company,{header}", *(f"Acme Ltd,{row}" for row in rows)]
        (tmp_path / "in").write_text("\n".join(lines), encoding="utf-8")
        return read_sheet(spreadsheet_at(tmp_path / "in", date_order=date_order), {"country": "GB"})

    return read


def people(sheet):
    [request] = sheet.requests
    return [person.model_dump(mode="json", exclude_defaults=True) for person in request.people]


def names(sheet):
    return [person["name"] for person in people(sheet)]


@pytest.mark.parametrize(
    "header",
    [
        "UBO 1 Name,UBO 1 %,UBO 1 Date of birth",
        "ubo_1_name,ubo_1_pct,ubo_1_dob",
        "UBO1,UBO1 Ownership (%),UBO1 DOB (DD/MM/YYYY)",
        "Beneficial Owner #1,% Held,DOB",
        "Name of shareholder 1,Shareholding 1,Date of birth 1",
        "First UBO's Full Name,First UBO's Share,First UBO's Birth Date",
        "PSC Name 1,PSC Percentage 1,PSC Born 1",
        "Ultimate Beneficial Owner (>25%),Ownership %,Date of Birth",
    ],
)
def test_an_owners_columns_are_read_however_they_are_headed(read, header):
    sheet = read(header, "Ada Quillon,60,21/05/1970")
    assert (people(sheet), sheet.warnings) == ([ADA], [])


def test_a_header_may_stand_on_two_lines(tmp_path):
    text = "Company,Country,UBO 1,,\n,,Name,%,DOB\nAcme Ltd,GB,Ada Quillon,60%,21 May 1970\n"
    (tmp_path / "in").write_text(text)
    assert people(read_sheet(spreadsheet_at(tmp_path / "in"), {})) == [ADA]


def test_each_role_is_declared_and_one_person_in_two_is_one_entry(read):
    sheet = read(
        "UBO 1 First Name,UBO 1 Surname,Director 1,Director 2,Parent Company,Signatory",
        "Ada,Quillon,Ada Quillon,n/a,Orvale,Bo Kessimer",
    )
    assert people(sheet) == [
        {"name": "Ada Quillon", "roles": ["owner", "director"]},
        {"name": "Orvale", "kind": "company", "roles": ["owner"]},
        {"name": "Bo Kessimer"},
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Ada Quillon; Bo Kessimer", ["Ada Quillon", "Bo Kessimer"]),
        ("Ada Quillon\nBo Kessimer", ["Ada Quillon", "Bo Kessimer"]),
        ("Ada Quillon, Bo Kessimer and Cy Marl", ["Ada Quillon", "Bo Kessimer", "Cy Marl"]),
        ("Ada Quillon (60%) / Orvale Ltd (40%)", ["Ada Quillon", "Orvale Ltd"]),
        ("Ada\nQuillon", ["Ada Quillon"]),
        ("Quillon, Ada", ["Quillon, Ada"]),
        ("Orvale Metals and Marl Mining Ltd", ["Orvale Metals and Marl Mining Ltd"]),
    ],
)
def test_a_cell_may_hold_several_people(read, cell, expected):
    assert names(read("Shareholders", f'"{cell}"')) == expected


def test_a_company_on_several_rows_is_one_request_with_all_its_people(read):
    sheet = read("Reference,UBO", "A-1,Ada Quillon", "A-1,Bo Kessimer", "A-1,")
    assert (names(sheet), len(sheet.entries), sheet.warnings) == (["Ada Quillon", "Bo Kessimer"], 3, [])


def test_rows_that_differ_under_one_reference_get_a_warning(read):
    [warning] = read("Reference,Number", "A-1,1", "A-2,2", "A-1,3").warnings
    assert warning.startswith("Lines 2 and 4 have one reference")


@pytest.mark.parametrize(
    ("cells", "kept", "doubt"),
    [
        ("60,04/05/1970", {"pct": 60, "birth_date": "1970"}, "--date-order"),
        ("60,21/05/70", {"pct": 60}, "year of four digits"),
        ("60,31/02/1970", {"pct": 60, "birth_date": "1970"}, "not a whole date"),
        ("0.6,", {}, "fraction"),
        ("25-50%,", {}, "not one percentage"),
        ("5000,", {}, "not one percentage"),
    ],
)
def test_a_doubtful_detail_is_left_out_with_a_word_and_the_name_is_kept(read, cells, kept, doubt):
    sheet = read("UBO 1,UBO 1 %,UBO 1 DOB", f"Ada Quillon,{cells}")
    assert people(sheet) == [{"name": "Ada Quillon", "roles": ["owner"], **kept}]
    [warning] = sheet.warnings
    assert warning.startswith("Line 2, UBO 1")
    assert doubt in warning


@pytest.mark.parametrize(("order", "born"), [("dmy", "1970-05-04"), ("mdy", "1970-04-05")])
def test_the_order_of_a_date_can_be_stated(read, order, born):
    assert people(read("UBO,DOB", "Ada Quillon,04/05/1970", date_order=order))[0]["birth_date"] == born


@pytest.mark.parametrize("header", ["Trading As", "Trading Names", "DBA", "Former name", "T/A"])
def test_each_trading_name_in_a_cell_is_read(read, header):
    [request] = read(header, "Quay Direct; Orbanta Holding Limited").requests
    assert request.trading_names == ("Quay Direct", "Orbanta Holding Limited")


@pytest.mark.parametrize(
    ("header", "cell", "warns"),
    [
        ("Guarantor", "kessimer", True),
        ("Account manager", "Bo Kessimer", True),
        ("", "Orvale Metals Ltd", True),
        ("Notes", "call back in May", False),
        ("City", "Milton Keynes", False),
        ("Contact email", "bo@example.com", False),
        ("UBO verified", "yes", False),
    ],
)
def test_a_column_of_names_that_is_not_screened_gets_a_warning(read, header, cell, warns):
    assert any("is not screened" in warning for warning in read(header, cell).warnings) == warns


@pytest.mark.parametrize("header", ["Geschäftsführer", "Contact", "Owned by", ""])
def test_a_column_of_people_must_be_screened_or_named_as_only_copied(tmp_path, header):
    file = tmp_path / "in"
    file.write_text(f"Name,Country,{header}\nAcme Ltd,GB,Bo Kessimer", encoding="utf-8")
    for reader in (read_sheet, read_names):
        with pytest.raises(BadInput, match=r"Bo Kessimer.*--copy-only"):
            reader(spreadsheet_at(file), {})
    assert not read_sheet(spreadsheet_at(file, copy_only=[header.upper() or "Column 3"]), {}).warnings


def test_a_trusts_parties_belong_to_the_trust_that_holds_the_company(read):
    sheet = read(
        "Shareholder,Shareholder Type,Settlor,Trustee 1,Board Member",
        "Tarn Settlement,Trust,Ada Quillon,Bo Birch,Cy Cole",
    )
    assert people(sheet) == [
        {"name": "Tarn Settlement", "kind": "company", "roles": ["owner"], "entity_kind": "trust"},
        {"name": "Ada Quillon", "roles": ["settlor"], "owns": "Tarn Settlement"},
        {"name": "Bo Birch", "roles": ["trustee"], "owns": "Tarn Settlement"},
        {"name": "Cy Cole", "roles": ["director"]},
    ]


@pytest.mark.parametrize(("form", "roles"), [("General Partnership", ["owner"]), ("Ltd", None)])
def test_a_partner_owns_a_partnership(read, form, roles):
    assert people(read("Legal Form,Partner 1", f"{form},Ada Quillon"))[0].get("roles") == roles


def test_a_parent_may_end_its_branch(read):
    assert people(read("Parent,Parent Ends", "Werke AG,Publicly listed"))[0]["ends"] == "listed"


@pytest.mark.parametrize(
    ("header", "cell", "business"),
    [
        ("MCC", "7995 - Betting", {"mcc": "7995"}),
        ("Merchant category code", "742.0", {"mcc": "0742"}),
        ("NACE Code", '"10,71"', {"nace": "10.71"}),
        ("Countries of operation", '"Korea, Republic of, Iran and UK"', {"countries": ["KR", "IR", "GB"]}),
        ("Countries", "DE IR", {"countries": ["DE", "IR"]}),
        ("Expected monthly volume", '"€1.200.000,50"', {"monthly_volume": 1_200_000.5, "currency": "EUR"}),
        ("Monthly turnover", "1.5m GBP", {"monthly_volume": 1_500_000, "currency": "GBP"}),
        ("Nature of business", "Bakes bread", {"description": "Bakes bread"}),
        ("Industry", "Online gambling", {"description": "Online gambling"}),
        ("Countries", '"Germany, Crimea"', {"countries": ["DE", "UA-43"]}),
    ],
)
def test_the_business_as_people_type_it(read, header, cell, business):
    sheet = read(header, cell)
    assert sheet.requests[0].business.model_dump(mode="json", exclude_defaults=True) == business
    assert sheet.warnings == []


def test_a_country_that_is_not_known_hides_no_other(read):
    sheet = read("Countries", "Narnia; Iran")
    assert (sheet.requests[0].business.countries, "Narnia" in sheet.warnings[0]) == (("IR",), True)


@pytest.mark.parametrize(
    ("header", "cell", "countries"),
    [
        ("Trading address", '"12 Valiasr Street, Tehran"', ("IR",)),
        ("Director 1,Director 1 Address", 'Ada Quillon,"Tehran, Iran"', ("IR",)),
        ("City", "Sevastopol", ("UA-40",)),
        ("Trading address", '"4 Iran Road, Leeds"', None),
        ("Director 1,Director 1 Country of birth", "Ada Quillon,Iran", None),
    ],
)
def test_a_risky_place_counts_in_any_column_of_addresses(read, header, cell, countries):
    [request] = read(header, cell).requests
    assert (request.business and request.business.countries) == countries


@pytest.mark.parametrize(("cell", "country"), [("Iran / UAE", "IR"), ("Spain / Portugal", None)])
def test_of_two_homes_the_risky_one_is_taken(read, cell, country):
    sheet = read("Director 1,Director 1 Country of residence", f"Ada Quillon,{cell}")
    assert (people(sheet)[0].get("country"), len(sheet.warnings)) == (country, 1)


@pytest.mark.parametrize(
    ("cell", "code"), [("5734; 7995", "7995"), ("5812; 5814", "5812"), ("5812 (2008)", "5812")]
)
def test_of_several_activity_codes_the_riskiest_is_taken(read, cell, code):
    assert read("Industry,MCC", f"Shops,{cell}").requests[0].business.mcc == code


def test_the_business_need_stand_on_only_one_of_a_companys_rows(read):
    [request] = read("Owner,MCC", "Ada Quillon,", "Bo Birch,5462").requests
    assert (len(request.people), request.business.mcc) == (2, "5462")


@pytest.mark.parametrize(
    ("second", "is_the_same"),
    [
        (",,,Bo Kessimer", True),
        ("ditto,ditto,ditto,Bo Kessimer", True),
        (",GB,a,Bo Kessimer", True),
        ("ACME LTD,,,Bo Kessimer", True),
        ("Acme Ltd,GB,a,#REF!", True),
        (",GB,b,Bo Kessimer", False),
        ("Birch Ltd,,,Bo Kessimer", False),
        (",GB,,", False),
    ],
)
def test_a_company_is_not_run_without_the_person_on_a_faulty_row(tmp_path, second, is_the_same):
    rows = ["Company,Country,Reference,Director", "Acme Ltd,GB,a,Ada Quillon", second, "Fen Ltd,GB,c,Cy Dahl"]
    (tmp_path / "in").write_text("\n".join(rows))
    first, faulty, other = read_sheet(spreadsheet_at(tmp_path / "in"), {}).entries
    assert (bool(faulty.error), other.error) == (True, None)
    assert ("line 3 names more" in (first.error or "")) == is_the_same


@pytest.mark.parametrize(
    ("role", "is_refused"),
    [
        ("Nominee shareholder", True),
        ("Nominee", True),
        ("Director and shareholder (on trust)", True),
        ("Nominee director", False),
        ("Shareholder", False),
        ("Other", False),
    ],
)
def test_a_nominee_does_not_pass_for_the_owner(read, role, is_refused):
    [entry] = read("Person Name,Person Role", f"Ada Quillon,{role}").entries
    assert ("holds for somebody else" in (entry.error or "")) == is_refused
