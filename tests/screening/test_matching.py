import json
import random

import pytest

from kyb.domain.run.party import Party
from kyb.domain.value import now
from kyb.screening.entry import Entry, Number
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from tests.screening.reference import edition


def hits(name, *listed, kind="company", party=None, **details):
    entries = [Entry(id=it, kind=kind, names=[it], **details) for it in listed]
    index = Index.load(Index.build(entries).dump())
    return find_hits(Party(id="p", name=name, kind=kind, **party or {}), "ofac_sdn", index)


@pytest.mark.parametrize(
    ("listed", "name"),
    [
        ("20731 CORP.", "20731 Corporation"),
        ("Tessaly Energy Technology and Services Ltd", "TESSALY ENERGY TECH & SRVCES LTD"),
        ("Zorvik Maritime Limited", "Zorvik Maritime"),
        ("Zorvik Maritime Limited", "Maritime Zorvik Ltd."),
        ("Zorvik Maritime Limited", "Zorvick Maritime Ltd"),
        ("Zorvik Maritime Limited", "Zörvik Marítime Ltd"),
        ("Zorvik Maritime Limited", "Zоrvik Maritime Ltd"),
        ("Zorvik Maritime Limited", "<b>Zorvik Maritime Ltd</b>&nbsp;"),
        ("Zorvik Maritime Limited", "\x1b[32mZorvik Maritime Ltd\x1b[0m"),
        ("Zorvik Ltd", "Zorvk Ltd"),
        ("Zorva Maritime Ltd", "Zorka Maritime Ltd"),
        ("Zorvik & Sons Limited", "Zorvik &amp; Sons Ltd"),
        ("Zorvik Maritime Limited", "Zorvik Maritime Ltd, Piraeus branch office"),
        ("Zorvik Maritime Limited", "Zorvik Maritime Ltd\n4 Quay Street"),
        ("OOO Zorvik", 'Общество с ограниченной ответственностью "Зорвик"'),
    ],
)
def test_a_company_is_found_however_it_is_written(listed, name):
    assert [hit.status for hit in hits(name, listed)] == ["potential"]


@pytest.mark.parametrize(
    ("listed", "name"),
    [
        ("20731 CORP.", "Brightwell Corp"),
        ("20731 CORP.", "20732 Corp"),
        ("Zorva", "Zorka PLC"),
        ("Zora", "Zorla Inc"),
        ("Zorvik Ltd", "Zorvik, Quillon and Brightwell Ltd"),
        ("Limited Liability Company", "Brightwell Limited Liability Company"),
        ("Zorvik International Trading Ltd", "Brightwell International Trading Ltd"),
    ],
)
def test_a_legal_form_or_common_words_match_nothing(listed, name):
    assert not hits(name, listed)


def test_initials_find_only_their_own_entry():
    assert [hit.entry_id for hit in hits("K-L-T Company", "Norvane Company", "KLT Company")] == [
        "KLT Company"
    ]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Radomir Velkazhny", True),
        ("Velkazhniy Radomir", True),
        ("Radomir I. Velkazhny", True),
        ("Радомир Велкажный", True),
        ("Ilyana Velkazhny", False),
        ("Radomir Petrov", False),
    ],
)
def test_a_person_is_found_without_a_middle_name_and_in_any_script(name, found):
    assert bool(hits(name, "VELKAZHNY, Radomir Ivanovich", kind="person")) == found


@pytest.mark.parametrize(
    ("born", "listed", "status"),
    [
        ("1963-01", ["21 May 1961"], "potential"),
        ("1964-01", ["21 May 1961"], "discounted"),
        ("1990", ["1961", "circa 1989"], "potential"),
        ("1965", ["1958 to 1970"], "potential"),
        ("1990", [], "potential"),
        (None, ["1961"], "potential"),
        ("1900-01-01", ["1961"], "potential"),
        ("2090-05", ["1961"], "potential"),
        (str(now().date()), ["1961"], "potential"),
        ("1990-02-30", ["1961"], "potential"),
        ("1990", ["01/01/1900"], "potential"),
    ],
)
def test_only_a_birth_year_far_from_every_listed_one_discounts(born, listed, status):
    [hit] = hits(
        "Anton Kessimer", "KESSIMER, Anton", kind="person", party={"birth_date": born}, birth_dates=listed
    )
    assert hit.status == status


@pytest.mark.parametrize(
    ("name", "party", "statuses"),
    [
        ("Zorvik Ltd", {"number": "00123456", "country": "GB"}, ["confirmed"]),
        ("Renamed Ltd", {"number": "00123456", "country": "GB"}, ["confirmed"]),
        ("Zorvik Ltd", {"number": "00654321", "country": "GB"}, ["potential"]),
        ("Renamed Ltd", {"number": "123456", "country": "IE"}, []),
    ],
)
def test_a_number_confirms_in_its_own_country_and_never_discounts(name, party, statuses):
    found = hits(name, "Zorvik Ltd", party=party, numbers=[Number(number="123456", country="GB")])
    assert [hit.status for hit in found] == statuses


@pytest.mark.parametrize(("born", "found"), [(None, False), ("1961", True)])
def test_a_weak_alias_needs_support(born, found):
    details = {"weak_aliases": ["Abu Zorvik"], "birth_dates": ["1961"]}
    assert (
        bool(hits("Abu Zorvik", "VELKAZHNY, Radomir", kind="person", party={"birth_date": born}, **details))
        == found
    )


@pytest.mark.parametrize("seed", range(10))
def test_a_listed_name_finds_itself_whatever_else_is_listed(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("abdeiklmnorstuvz", k=rng.randint(4, 9))) for _ in range(40)]
    names = list({" ".join(rng.sample(words, rng.randint(1, 4))): None for _ in range(100)})
    kind, name = rng.choice(["person", "company"]), rng.choice(names)
    assert name in [hit.entry_id for hit in hits(name.upper(), *names, kind=kind)]


@pytest.mark.parametrize(
    ("group", "word", "list_name", "entry_id"),
    [
        ("bank-saderat-plc", "SADERAT PLC", "ofac_sdn", "4642"),
        ("rosneft-deutschland-gmbh", "РОСНЕФТЬ", "ofac_non_sdn", "17022"),
    ],
)
def test_real_companies_are_caught(reference_data, group, word, list_name, entry_id):
    statements = json.loads((reference_data / f"data/ownership/real/{group}.json").read_bytes())
    name = next(name for it in statements if word in (name := it["recordDetails"].get("name", "")).upper())
    index = Index.build(edition(reference_data, list_name).entries)
    assert entry_id in [
        hit.entry_id for hit in find_hits(Party(id="p", name=name, kind="company"), list_name, index)
    ]


@pytest.mark.parametrize(
    ("born", "verdict"), [("1955-03", "agrees"), ("1953", "within_two_years"), ("1952", "conflicts")]
)
def test_a_birth_year_agrees_only_if_it_is_the_same(born, verdict):
    details = {"party": {"birth_date": born}, "birth_dates": ["3 May 1955"]}
    [hit] = hits("Anton Kessimer", "KESSIMER, Anton", kind="person", **details)
    assert {it.field: it.verdict for it in hit.comparisons}["birth_year"] == verdict


@pytest.mark.parametrize(
    ("ours", "listed", "verdict"),
    [
        *(
            (ours, "Russia", "conflicts")
            for ours in ("British", "SCOTTISH", "Française", "LV, US", "polskie")
        ),
        *((ours, "Russia", "agrees") for ours in ("Russian", "Russe", "British,Russian", "LV;RU", "ruská")),
        ("Dual British and Iranian national", "Iran (Islamic Republic of)", "agrees"),
        ("British citizen", "United Kingdom", "agrees"),
        ("British Virgin Islander", "United Kingdom", "conflicts"),
        ("South Korean", "Korea, North", "conflicts"),
        ("Nord-coréenne", "Korea, North", "agrees"),
        ("Congolese", "Congo, Democratic Republic of the", "agrees"),
        ("Nigerian", "Niger", "conflicts"),
        ("British, Ruritanian", "Russia", "missing"),
        ("Stateless", "Russia", "missing"),
        (None, "Russia", "missing"),
    ],
)
def test_a_nationality_is_understood_as_registers_word_it(ours, listed, verdict):
    details = {"party": {"nationality": ours}, "countries": [listed]}
    [hit] = hits("Anton Kessimer", "KESSIMER, Anton", kind="person", **details)
    assert (hit.status, hit.comparisons[-1].verdict) == ("potential", verdict)


@pytest.mark.parametrize(
    ("listed", "listed_as", "name", "kind", "found"),
    [
        ("Karun Isotope Research Centre", "person", "Karun Isotope Research Center", "company", True),
        ("Karun Isotope Research Centre", "company", "Karun Isotope Research Center", "person", True),
        ("VELKAZHNY, Radomir", "person", "Radomir Velkazhniy, Zorvik Ltd", "person", True),
        ("Zorvik Maritime LLC", "person", "Zorvick Maritime Ltd", "company", True),
        ("Karun Isotope Research Centre", "person", "Leeds Isotope Research Center", "company", False),
        ("Radomir Velkazhny", "person", "Radomir Velkazhny Bakery Ltd", "company", False),
    ],
)
def test_what_is_plainly_an_organisation_is_matched_as_one(listed, listed_as, name, kind, found):
    index = Index.build([Entry(id="1", kind=listed_as, names=[listed])])
    assert bool(find_hits(Party(id="p", name=name, kind=kind), "eu", index)) == found
