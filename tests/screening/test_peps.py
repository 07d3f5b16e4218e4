"""Who is a politically exposed person by Wikidata, and who merely looks like one."""

import json

import pytest

from kyb.domain.run.party import Party
from kyb.screening.background.peps import match_peps
from kyb_local.demo.wire import Response
from tests.support.wikidata import Wikidata, claim, human, item

NAME, BORN = "Ada Quillon", "1970-05-21"
POSITIONS = (
    item("Q11", "Keeper of the Purse", P279="Q12", P17="Q90"),
    item("Q12", "purse keeper", P279="Q83307"),
    item("Q13", "First Citizen", P31="Q17279032", P279="Q14", P17="Q90", P1001="Q90"),
    item("Q14", "first citizen", P279="Q48352"),
    item("Q15", "Reeve of Exampleton", P279=["Q30185", "Q2285706"], P17="Q90"),
    item("Q16", "deputy of the Moot", P279="Q486839", P17="Q90", P1001="Q90"),
    item("Q17", "deputy of the Northern Moot", P279="Q486839", P17="Q90", P1001="Q91"),
    item("Q18", "chairperson", P31="Q4164871", P279="Q19"),
    item("Q19", "leader", P279="Q18"),
    item("Q20", "President of the Chess Club", P31="Q17279032"),
    item("Q21", "Minister of the High Kirk", P279="Q63187345"),
    item("Q22", "Lord Treasurer", P31="Q114962596", P279="Q12"),
    item("Q23", "district judge", P279="Q16533"),
    item("Q24", "President of France"),
    item("Q25", "President of the Royal Society"),
    item("Q26", "member of the Youth Parliament"),
    item("Q27", "envoy", P279="Q29645880", P17="Q90", P1001="Q92"),
    item("Q90", "France"),
)


def screened(*items, name=NAME, born="1970-05", intercept=None, **details):
    wikidata = Wikidata(*POSITIONS, *items)
    wikidata.intercept = intercept or wikidata.intercept
    return match_peps(wikidata, Party(id="p", name=name, kind="person", birth_date=born, **details))


def verdict(matched):
    assert matched.failure is None
    return " ".join([*("hit" for _ in matched.hits), *(note.code for note in matched.notes)])


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        pytest.param(claim("Q11", "2024-01-02"), "hit", id="a minister, two classes up"),
        pytest.param(claim("Q11"), "hit", id="with no dates"),
        pytest.param(claim("Q83307"), "hit", id="the class itself"),
        pytest.param(claim("Q11", end="2019-09-31"), "hit", id="an impossible day"),
        pytest.param(claim("Q11", end="2006"), "hit", id="twenty years, to the year's end"),
        pytest.param(claim("Q11", end="2006-11"), "pep_distant", id="over twenty years"),
        pytest.param(claim("Q11", start="1985"), "pep_distant", id="open for over forty years"),
        pytest.param(claim("Q11", rank="deprecated"), "", id="deprecated"),
        pytest.param(claim(None), "", id="an unknown position"),
        pytest.param(claim("Q13", end="1999"), "hit", id="a head of state, long ago"),
        pytest.param(claim("Q13", start="1972"), "hit", id="a long reign"),
        pytest.param(claim("Q15", end="2023"), "hit", id="a recent mayor"),
        pytest.param(claim("Q15", end="2019"), "pep_distant", id="a mayor, long ago"),
        pytest.param(claim("Q16", end="2014"), "hit", id="a national deputy"),
        pytest.param(claim("Q17", end="2014"), "pep_distant", id="a regional deputy"),
        pytest.param(claim("Q27", end="2014"), "hit", id="an envoy"),
        pytest.param(claim("Q18"), "", id="a chairperson, whose classes loop"),
        pytest.param(claim("Q20"), "pep_distant", id="elected in no country"),
        pytest.param(claim("Q21"), "", id="a minister of religion"),
        pytest.param(claim("Q22"), "hit", id="an office that counts and is historical"),
        pytest.param(claim("Q23"), "pep_distant", id="a judge of unknown rank"),
        pytest.param(claim("Q24"), "hit", id="unclassed, and plain by its label"),
        pytest.param(claim("Q25"), "", id="the president of no country"),
        pytest.param(claim("Q26"), "", id="a youth parliament"),
        pytest.param(claim("Q404"), "", id="a deleted position"),
    ],
)
def test_which_positions_count(held, expected):
    assert verdict(screened(human("Q1", NAME, BORN, P39=held))) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("1970-05", "1970-06-21", ""),
        ("1970-05", "1971-05-21", ""),
        ("1970-05", "1970", "hit"),
        ("1970-04-05", "1970-05-04", "hit"),
        ("1970-04-05", "1970-05-06", ""),
        ("1970-04", "1970-01-01", "hit"),
        ("1970-01-01", BORN, "hit"),
        ("1970-04", "1970-01-02", ""),
        ("1970-04", "1971-01-01", ""),
        ("1970", BORN, "hit"),
        ("1970-05", ["1968", BORN], "hit"),
        ("1970-05", ["1968", claim(BORN, rank="deprecated")], ""),
        ("1970-05", None, "pep_namesake"),
        (None, BORN, "pep_namesake"),
        (None, "1850", ""),
    ],
)
def test_a_hit_needs_a_birth_date_that_agrees(ours, theirs, expected):
    assert verdict(screened(human("Q1", NAME, theirs, P39="Q11"), born=ours)) == expected


@pytest.mark.parametrize(("died", "expected"), [("2024", "hit"), ("2015", "")])
def test_the_long_dead_are_nobody(died, expected):
    assert verdict(screened(human("Q1", NAME, BORN, P39="Q11", P570=died))) == expected


@pytest.mark.parametrize(
    ("tie", "office", "expected"),
    [
        *(({link: "Q2"}, "Q16", "hit") for link in ("P26", "P451", "P40", "P22", "P25")),
        ({"P3373": "Q2"}, "Q11", "hit"),
        ({"P3373": "Q2"}, "Q16", "pep_distant"),
        ({"P26": claim("Q2", end="2014")}, "Q11", "pep_distant"),
        ({"P26": "Q3"}, "Q11", "hit"),
        ({"P22": "Q3"}, "Q11", ""),
        ({"P1038": "Q2"}, "Q11", ""),
        ({"P26": "Q2"}, "Q18", ""),
    ],
)
def test_close_family(tie, office, expected):
    holder, child = human("Q2", "Bo Ashby", "1940", P39=office), human("Q3", "Cy Ashby", P22="Q2")
    matched = screened(human("Q1", NAME, BORN, **tie), holder, child)
    assert verdict(matched) == expected
    assert all("Bo Ashby (Q2)" in hit.grounds[0] for hit in matched.hits)


@pytest.mark.parametrize("name", ["QUILLON, Ada Mary", "Dr Ada Mary Quillon OBE", "Quillon Ada"])
def test_a_registers_way_of_writing_the_name_finds_the_label(name):
    person = human("Q1", NAME, BORN, language="mul", P39=claim("Q11", "2019", "2024-03-05"), P27="Q90")
    [hit] = screened(person, name=name, nationality="FR").hits
    assert (hit.grounds, hit.url) == (
        ("Keeper of the Purse, 2019 to 2024-03-05",),
        "https://www.wikidata.org/wiki/Q1",
    )
    assert [row.verdict for row in hit.comparisons] == ["agrees"] * 3


@pytest.mark.parametrize(
    "written",
    [
        *("Hon. {}", "The Rt Hon Dr {} MP", "H.E. {}", "Dato' Seri {}", "Lt-Gen. {} (Rtd)", "Oloye {}"),
        *(
            "{} Jr",
            "{}, MP",
            "Ing. {}, Ph.D.",
            "{}, PhD",
            "JUDr. {}, CSc.",
            "Baroness {} of Leeds",
            "Senator {} Lopez",
            "{}-Smith",
        ),
    ],
)
def test_a_title_or_a_second_surname_hides_nobody(written):
    minister = human("Q1", NAME, BORN, P39="Q11")
    assert verdict(screened(minister, name=written.format(NAME))) == "hit"
    assert verdict(screened(minister, name=written.format("Brenda Quillon"))) == ""


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("QUILLON LOPEZ, Ada Mary", NAME),
        ("Ada Mary Quillon Lopez", NAME),
        ("QUILLON, Hon Ada Mary", NAME),
        ("Prince Kofi Quillon", "Prince Quillon"),
        ("Rt Hon Ada Major", "Ada Major"),
    ],
)
def test_a_name_is_found_whichever_of_its_words_are_titles_or_surnames(written, label):
    assert verdict(screened(human("Q1", label, BORN, P39="Q11"), name=written)) == "hit"


def test_someone_else_whom_the_search_finds_is_no_hit():
    found = Response({"search": [{"id": "Q1"}, {"id": "Q2"}]})
    others = human("Q1", "Brenda Quillon", BORN, P39="Q11"), item("Q2", NAME, P569=BORN, P39="Q11")
    assert verdict(screened(*others, intercept=lambda params: "search" in params and found)) == ""


def test_a_name_stays_text():
    wikidata = Wikidata()
    match_peps(wikidata, Party(id="p", name='-Ada "x" OR insource:/a/ !O\'Neil-Fry*~|', kind="person"))
    queries = [request.params.get("srsearch") for request in wikidata.requests[:2]]
    suffix = " haswbstatement:P31=Q5 haswbstatement:P39"
    assert queries == [f"Ada X Or Insource A O'Neil-Fry{suffix}", f"Ada O'Neil-Fry{suffix}"]


@pytest.mark.parametrize("action", ["query", "wbsearchentities", "wbgetentities"])
@pytest.mark.parametrize(
    "reply", [{"error": {"code": "internal_api_error"}}, {"success": 1}, {"entities": {}}, [], "<html>"]
)
def test_a_bad_reply_is_an_outage_and_loses_no_hit(action, reply):
    matched = screened(
        human("Q1", NAME, BORN, P39="Q11"),
        intercept=lambda params: params["action"] == action and Response(reply),
    )
    assert matched.failure.status == "unavailable"
    assert len(matched.hits) == (0 if action == "wbgetentities" else 1)


@pytest.mark.parametrize("named", [{"id": "Q9"}, {}])
def test_an_id_that_never_existed_does_not_hide_the_others(named):
    refusal = Response({"error": {"code": "no-such-entity", **named}})
    person = human("Q1", NAME, BORN, P39=["Q9", "Q11"])
    matched = screened(person, intercept=lambda params: "Q9" in params.get("ids", "").split("|") and refusal)
    assert verdict(matched) == "hit"


@pytest.mark.parametrize("key", ["Q1", "Q7"])
def test_a_merged_item_answers_under_its_new_id(key):
    merged = Response({"entities": {key: human("Q7", NAME, BORN, P39="Q11")}})
    matched = screened(human("Q1", NAME, BORN), intercept=lambda params: params.get("ids") == "Q1" and merged)
    assert [hit.entry_id for hit in matched.hits] == ["Q7"]


def test_a_search_that_is_cut_short_says_so():
    cut = Response({"query": {"searchinfo": {"totalhits": 300}, "search": []}})
    assert verdict(screened(intercept=lambda params: "srsearch" in params and cut)) == "pep_search_incomplete"


def test_only_a_change_of_substance_reopens_a_hit():
    people = [
        human("Q1", NAME, BORN, P39="Q11"),
        human("Q1", "Ada Quillon Jr", BORN, P39="Q11", P27="Q90"),
        human("Q1", NAME, BORN, P39=["Q11", "Q13"]),
    ]
    first, relabelled, promoted = (screened(person).hits[0].entry_hash for person in people)
    assert first == relabelled != promoted


@pytest.mark.parametrize(
    ("name", "born", "entry", "ground"),
    [
        ("PUTIN, Vladimir Vladimirovich", "1952-10", "Q7747", "President of Russia, from 2012-05-07 with no"),
        ("KABAEVA, Alina", "1983-05", "Q254220", "member of the State Duma, 2007-12-24 to 2014-09-15"),
        ("PUTIN, Vladimir", "1911-02", None, ""),
        ("PUTIN, Vladimir", "1980-10", None, ""),
    ],
)
def test_recorded_people(reference_data, name, born, entry, ground):
    files = (reference_data / "providers/wikidata/samples").glob("p*.json")
    items = [each for file in files for each in json.loads(file.read_text())["entities"].values()]
    matched = screened(*items, name=name, born=born)
    assert ([hit.entry_id for hit in matched.hits], matched.failure) == ([entry] if entry else [], None)
    for hit in matched.hits:
        assert hit.grounds[0].startswith(ground)
        assert not [text for text in hit.grounds if text.startswith(("recruiter", "chair", "president for"))]
