import json
import subprocess
import sys

import pytest
from rich.console import Console

from kyb.domain.errors import BadInput
from kyb.ownership import bods_import
from kyb.ownership.bods_import import analyse_bods
from kyb_cli.commands.owners import owners
from kyb_cli.views.ownership import ownership_view
from tests.ownership.files import analyse, bods, interest, link, party, statement, verdicts

PLAIN = bods(("P", "S", 60))


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.decode().encode("utf-8-sig"),
        PLAIN.decode().encode("utf-16"),
        "".join(json.dumps(row) + "\r\n\r\n" for row in json.loads(PLAIN)).encode(),
        PLAIN.replace(b"60", b'"60.0"'),
        PLAIN.replace(b'"share"', b'"endDate": null, "share"'),
        json.dumps(json.loads(PLAIN)[::-1]).encode(),
        json.dumps(json.loads(PLAIN) * 2).encode(),
    ],
    ids=["bom", "utf-16", "json-lines", "number-as-text", "null", "reversed", "repeated"],
)
def test_however_it_was_saved_the_result_is_the_same(content):
    assert analyse_bods(content, "S") == analyse_bods(PLAIN, "S")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (PLAIN[:-20], "not valid JSON.*column"),
        (b"[" * 100_000, "not valid JSON"),
        (b'["\xe9"]', "UTF-8"),
        (b'{"statements": []}', "array of statements"),
        (b"[]", "no statements"),
        (b"[1]", "Statement 1.*JSON object"),
        (b'[{"statementType": "entityStatement"}]', "BODS 0.3"),
        (b'[{"recordType": "entity", "recordDetails": {}}]', "recordId"),
        (PLAIN.replace(b"60", b"160"), "Statement 3.*share.exact"),
        (PLAIN.replace(b"60", b"-1"), "share.exact"),
        (PLAIN.replace(b"60", b"NaN"), "share.exact"),
        (PLAIN.replace(b"exact", b"exakt"), "exakt: unknown field"),
        (PLAIN.replace(b"shareholding", b"shareholdng"), "interests.0.type"),
        (bods(("P", "S", {"minimum": 60, "maximum": 40})), "minimum is above"),
        (bods(("P", "S", interest(60, endDate="01/02/2024"))), "endDate"),
        (bods(("P", "S", 60), statement("P", "entity", {}), party("P")), "another type"),
        (bods(("S", "P", 60)), "is a person"),
        (json.dumps([party("S"), link("X", "S")]).encode(), "interestedParty 'X' is no recordId"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        analyse_bods(content, "S")


@pytest.mark.parametrize(
    ("subject", "listed", "cause"),
    [
        ("Company S", [], r"subject 'Company S' is no recordId.*S \(Company S\)"),
        ("P", [], "is a person"),
        ("S", ["p"], "listed party 'p' is no recordId"),
    ],
)
def test_an_unknown_id_is_named(subject, listed, cause):
    with pytest.raises(BadInput, match=cause):
        analyse_bods(PLAIN, subject, listed)


def test_too_many_parties_are_refused(monkeypatch):
    monkeypatch.setattr(bods_import, "MAX_PARTIES", 2)
    with pytest.raises(BadInput, match="the limit is 2"):
        analyse(("P", "A", 100), ("A", "S", 100))


def test_the_latest_statement_stands_wherever_it_is_in_the_file():
    ownership = analyse(
        link("P1", "S", interest(100), statementDate="2024-05-01", recordStatus="closed"),
        link("P2", "S", interest(100), statementDate="2024-05-01T09:00:00Z", recordStatus="updated"),
        link("P1", "S", interest(90), statementDate="2020-01-01"),
        link("P2", "S", interest(10), statementDate="2020-01-01"),
    )
    assert ownership.effective_pct == {"P2": (100, 100)}
    assert list(ownership.names()) == ["S", "P2"]


@pytest.mark.parametrize(("number", "blocked"), [("00123456", "met"), ("n/a", "unknown")])
def test_records_are_joined_by_identifier(number, blocked):
    twins = [party(name, identifiers=[{"scheme": "GB-COH", "id": number}]) for name in ("A", "B")]
    assert analyse(*twins, ("A", "S", 60), ("P", "B", 100), listed=["P"]).blocked["ofac"] == blocked


def test_a_holding_that_two_sources_state_counts_once():
    twins = [party(name, identifiers=[{"scheme": "GB-COH", "id": "1"}]) for name in ("A", "B")]
    assert analyse(*twins, ("A", "S", 30), ("B", "S", 30)).effective_pct == {"A": (30, 30)}


def test_a_published_psc_band_gets_its_open_end_back():
    band = interest({"minimum": 25, "maximum": 50}, details="ownership-of-shares-25-to-50-percent")
    assert verdicts(analyse(("P", "S", band)), "uk") == {"P": "met"}


def test_a_dissolved_parent_breaks_the_chain():
    ownership = analyse(party("A", dissolutionDate="2021-02-03"), ("A", "S", 100), ("P", "A", 100))
    assert [(gap.party, gap.cause) for gap in ownership.gaps] == [("A", "dissolved")]
    assert not verdicts(ownership, "eu")


def drawn(ownership):
    console = Console(width=100, color_system=None)
    with console.capture() as capture:
        console.print(ownership_view(ownership, ()))
    return capture.get()


def test_the_tree_shows_shares_gaps_and_loops_and_keeps_names_as_text():
    hostile = party("A", name="[red]A\x1b[2J Ltd")
    text = drawn(analyse(hostile, ("A", "S", 60), ("S", "A", 10), ("B", "S", {"minimum": 10, "maximum": 30})))
    for expected in (
        "[red]A\\x1b[2J Ltd  60% shares",
        "10–30% shares",
        "(shown elsewhere)",
        "gap: ",
        "Circular",
    ):
        assert expected in text


def test_a_huge_tree_is_cut_short_and_says_so():
    assert "100 more; see --json" in drawn(analyse(*((f"P{number}", "S", 0.25) for number in range(400))))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"Cannot read .*absent\.json"):
        owners(tmp_path / "absent.json", "S")


def test_the_command_prints_json_and_starts_no_stack(tmp_path):
    (file := tmp_path / "group.json").write_bytes(PLAIN)
    program = ["-X", "importtime", "-c", "from kyb_cli.main import main; main()"]
    arguments = ["owners", str(file), "--subject", "S", "--listed", "P", "--json"]
    done = subprocess.run([sys.executable, *program, *arguments], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["blocked"] == {"ofac": "met", "uk": "met", "eu": "met"}
    assert " moto" not in done.stderr
