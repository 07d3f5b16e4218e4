"""The American, Swiss, Canadian and Australian lists, and the traps in their files."""

import io
import json
from datetime import date

import pytest
from openpyxl import Workbook

from kyb.domain.errors import BadInput
from kyb.domain.run.party import Party
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.publishers.official import PUBLISHERS
from kyb.settings import load_settings
from tests.screening.reference import edition

ENTITY_LIST = "Entity List (EL) - Bureau of Industry and Security"


def read(name, content):
    return PUBLISHERS[name].read([content if isinstance(content, bytes) else content.encode()]).entries


def csl(*rows):
    return read("us_csl", json.dumps({"results": [{"source": ENTITY_LIST} | row for row in rows]}))


def hits(list_name, entries, name, kind="company", **details):
    return find_hits(Party(id="p", name=name, kind=kind, **details), list_name, Index.build(entries))


def test_the_later_lists_are_on_only_when_named():
    assert "ch" not in (*load_settings({}).lists, *load_settings({"KYB_SOURCES": "all"}).lists)
    assert load_settings({"KYB_SOURCES": "all,ch"}).lists == (*load_settings({}).lists, "ch")


def test_treasury_rows_expired_denials_and_bare_addresses_are_left_out():
    entries = csl(
        {"name": "Norvane Shipping", "source": "Specially Designated Nationals (SDN) - Treasury Department"},
        {"name": "Ossian Tarrowby", "end_date": "2001-01-01"},
        {"name": "Address 04"},
        {"name": "Radomir Velkazhny", "end_date": "2999-01-01", "alt_names": None},
        {"name": "Zorvik Optics", "source": "A New List (NEW) - State Department"},
    )
    assert [entry.names for entry in entries] == [("Radomir Velkazhny",), ("Zorvik Optics",)]


@pytest.mark.parametrize("kind", ["person", "company"])
@pytest.mark.parametrize(
    ("programs", "topic", "freezes_in"), [([], "export_control", ()), (["E.O. 13382"], "sanction", ("ofac",))]
)
def test_an_export_control_is_no_freeze(kind, programs, topic, freezes_in):
    [hit] = hits(
        "us_csl", csl({"name": "Radomir Velkazhny", "programs": programs}), "Radomir Velkazhny", kind
    )
    assert (hit.topic, hit.freezes_in, hit.status) == (topic, freezes_in, "potential")


def test_an_american_entry_is_the_same_in_either_format_and_under_a_new_id_or_label():
    label = "Nonproliferation Sanctions ({}) - State Department"
    old = f'_id,source,name,addresses\n1,{label.format("ISN")},Zorvik Optics,"1 Quay, Tartu, EE"\n'
    new = {
        "id": "2",
        "source": label.format("ACN"),
        "name": "Zorvik Optics ",
        "addresses": [{"country": "EE"}],
    }
    assert read("us_csl", old) == csl(new)


def test_prose_is_taken_off_a_name_and_a_generic_alias_is_weak():
    name = "Norvane Group. Subordinate Institution - Zorvik Optics and any successor, sub-unit, or subsidiary"
    [entry] = csl({"name": name, "alt_names": ["Power Office", "and Drozvet Lenses"]})
    assert (entry.names[0], entry.names[-1], entry.weak_aliases) == (
        "Zorvik Optics",
        "Drozvet Lenses",
        ("Power Office",),
    )


def swiss_name(*parts, kind="primary-name", quality="good"):
    inner = "".join(
        f'<name-part order="{order}" name-part-type="{part}"><value>{value}</value>{variants}</name-part>'
        for order, part, value, variants in parts
    )
    return f'<name name-type="{kind}" quality="{quality}">{inner}</name>'


def swiss_target(ssid, names, *changes):
    party = f'<individual><identity>{names}<day-month-year year="1961"/></identity></individual>'
    return f'<target ssid="{ssid}"><sanctions-set-id>9</sanctions-set-id>{party}{"".join(changes)}</target>'


def change(kind, day="", inside=""):
    return f'<modification modification-type="{kind}" effective-date="{day}">{inside}</modification>'


def test_a_swiss_target_is_read_as_it_stands_today():
    variant = '<spelling-variant lang="{}" script="CYRL">{}</spelling-variant>'.format
    names = (
        swiss_name(
            (2, "given-name", "Ilona", variant("UKR", "Ілона") + variant("RUS", "Илона")),
            (1, "family-name", "Drozvet", variant("RUS", "Дрозвет") + variant("UKR", "Дрозвєт")),
        )
        + swiss_name((1, "maiden-name", "Velkazhna", ""), kind="formerly-known-as")
        + swiss_name((1, "whole-name", "The Heron", ""), kind="alias", quality="low")
    )
    other = swiss_name((1, "whole-name", "Ossian Tarrowby", ""))
    history = change("amended", "2021-01-01", f"<removed>{swiss_target(1, other)}</removed>")
    targets = (
        swiss_target(1, names, change("de-listed", "2019-01-01"), change("listed", "2020-01-01"), history),
        swiss_target(2, other, change("listed"), change("de-listed", "2019-01-01")),
    )
    keyed = '<program-key>Ruritania</program-key><sanctions-set ssid="9"/>'
    programme = f"<sanctions-program>{keyed}</sanctions-program>"
    [entry] = read("ch", f"<swiss-sanctions-list>{programme}{''.join(targets)}</swiss-sanctions-list>")
    assert entry.names == ("Drozvet, Ilona", "Дрозвет, Илона", "Дрозвєт, Ілона", "Velkazhna, Ilona")
    assert (entry.weak_aliases, entry.programmes, entry.birth_dates) == (
        ("The Heron",),
        ("Ruritania",),
        ("1961",),
    )


def canadian(**fields):
    tags = "".join(f"<{tag}-Fr>{value}</{tag}-Fr>" for tag, value in ({"Country": "Iran"} | fields).items())
    return read("ca", f"<data-set><record>{tags}</record></data-set>")


@pytest.mark.parametrize(
    ("aliases", "names"),
    [
        ("Zorvik Co., Ltd., Drozvet Oil and Gas", ["Zorvik Co., Ltd.", "Drozvet Oil and Gas"]),
        ("Zorvik, Tartu Works; Drozvet or Velkazh", ["Zorvik, Tartu Works", "Drozvet", "Velkazh"]),
        ("Zorvik Bank/Banque Zorvik Russian: Банк Зорвик", ["Zorvik Bank", "Banque Zorvik", "Банк Зорвик"]),
    ],
)
def test_a_canadian_company_s_aliases_are_parted(aliases, names):
    assert list(canadian(EntityOrShip="Norvane", Aliases=aliases)[0].names[1:]) == names


def test_a_canadian_alias_of_one_word_respells_a_part_of_the_name():
    [entry] = canadian(LastName="VELKAZHNY", GivenName="Radomir", Aliases="VELKAZHNIY, Radomyr and Heron")
    assert entry.names[1:] == ("VELKAZHNIY, Radomir", "VELKAZHNY, Radomyr")
    assert (entry.weak_aliases, entry.countries) == (("Heron",), ())


@pytest.mark.parametrize(
    ("written", "born"),
    [("Sep-99", "1999"), ("22514", "1961"), ("born in the early 1970s", "1974"), ("1961 or 1970", "1970")],
)
def test_a_loose_date_keeps_the_listed_person_and_discounts_a_namesake(written, born):
    entries = canadian(LastName="Velkazhny", GivenName="Radomir", DateOfBirth=written)
    found = [
        hits("ca", entries, "Radomir Velkazhny", "person", birth_date=year)[0] for year in (born, "1940")
    ]
    assert [hit.status for hit in found] == ["potential", "discounted"]


def australian(*rows, further_sheets=()):
    book, content = Workbook(), io.BytesIO()
    header = [
        "Reference",
        "Name of Individual or Entity",
        "Type",
        "Name Type",
        "Alias Strength",
        "Date of Birth",
    ]
    for row in ([*header, "Targeted Financial Sanction"], *rows):
        book.active.append(row)
    for lines in further_sheets:
        sheet = book.create_sheet()
        for row in lines:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_every_australian_sheet_is_read_or_the_file_is_refused():
    person, firm = [7, "Ossian TARROWBY", "Individual", "Primary Name"], [8, "ZORVIK LLC", "Entity"]
    header, notes = ["Reference", "Name of Individual or Entity", "Type"], [["Dates are day first."]]
    entries = read("au", australian(person, further_sheets=[notes, [], [header, firm], [header, firm]]))
    assert [entry.names for entry in entries] == [("Ossian TARROWBY",), ("ZORVIK LLC",)]
    with pytest.raises(BadInput, match="its sheet 'Sheet1' has no columns"):
        read("au", australian(person, further_sheets=[[firm]]))


def test_australian_rows_are_gathered_by_reference():
    person, reuser, ship = read(
        "au",
        australian(
            [7, "Radomir\xa0VELKAZHNY_x000D_", "Individual", "Primary Name", None, 1961, True],
            ["7a", "Heron", "Individual", "Alias", "Weak", 22514, True],
            ["7aa", "Rado VELKAZH", "Individual", "Alias", "Strong", date(1905, 5, 15), True],
            [7, "Ossian TARROWBY", "Individual", "Primary Name", None, "1/02/1970, 1971", True],
            [8, "ZORVIK STAR", "Vessel", "Primary Name", None, None, False],
        ),
    )
    assert (person.names, person.weak_aliases) == (("Radomir VELKAZHNY", "Rado VELKAZH"), ("Heron",))
    assert (person.birth_dates, reuser.birth_dates) == (("1961", "1961-08-21", "1962"), ("1/02/1970", "1971"))
    assert (ship.kind, ship.asset_freeze, person.asset_freeze) == ("craft", False, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("us_csl", "source,name\nSDN - Treasury Department,Norvane\n"),
        ("us_csl", '{"results": [{"name": "Norv'),
        ("ch", "<swiss-sanctions-list/>"),
        ("ca", "<data-set><record><Nom>Norvane</Nom></record></data-set>"),
        ("ca", "<data-set><record><LastName>1, Part 1</LastName><Item>Norvane</Item></record></data-set>"),
        ("au", b"PK\x03\x04 and no more"),
        ("au", "Reference,Name\n"),
    ],
)
def test_a_file_that_yields_no_names_is_refused(name, content):
    with pytest.raises(BadInput):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "file", "entries"),
    [
        ("ch", "seco_excerpt_2026-08-15.xml", 4),
        ("ca", "sema_excerpt_2026-09.xml", 16),
        ("ca", "sema-lmes_2020-04.xml.gz", 1369),
        ("au", "consolidated_2026-02-24.xlsx.gz", 3811),
    ],
)
def test_real_editions_are_read(reference_data, name, file, entries):
    assert len({entry.id for entry in edition(reference_data, name, f"{name}/{file}").entries}) == entries


def test_a_name_that_begins_with_a_comma_is_indexed_and_found():
    entries = read("au", australian([7, ",Radomir Velkazhny", "Individual", "Primary Name"]))
    assert hits("au", entries, "Radomir Velkazhny", "person")


@pytest.mark.parametrize("renamed", ["LastName", "GivenName", "Aliases"])
def test_a_renamed_field_of_names_refuses_canadas_file(renamed):
    record = (
        "<record><LastName>Velikanov</LastName><GivenName>Boris</GivenName>"
        "<Aliases>Borys Velykanov</Aliases><Item>1</Item></record>"
    )
    published = f"<data-set>{record * 100}</data-set>"
    assert PUBLISHERS["ca"].read([published.encode()]).entries
    with pytest.raises(BadInput, match=renamed):
        PUBLISHERS["ca"].read([published.replace(renamed, "Other").encode()])
