"""Bundles of real runs, and what people might do to them."""

import hashlib
import io
import json
import subprocess
import sys
import warnings
import zipfile

import pytest
from typer.testing import CliRunner

from kyb.audit import archive
from kyb.audit.recompute import recompute
from kyb.audit.verify import verify_bundle
from kyb.domain.errors import BadInput, KybError
from kyb_cli.main import app_for
from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD
from tests.support.stack import Stack
from tests.support.world import inhabit

NEWS, FALSE_HIT, CHAIN = "Grimswade", "Wrenfold", "Tidehollow"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Each demo run's bundle by the first word of its name, with the digest recorded beside the run."""
    bundles = {}
    with Stack(tmp_path_factory.mktemp("stack")) as stack, inhabit(stack, DEMO_WORLD):
        client = stack.client

        def export(name, run_id):
            content = client.export(run_id, "bundle")[1]
            bundles[name] = content, client.review(run_id).exports[-1].digest

        for request in DEMO_REQUESTS:
            name, result = request["name"].split()[0], stack.run(request)
            if name == FALSE_HIT:
                client.clear(result.run_id, result.screening.hits[0].id, "Another man.")
                client.decide(result.run_id, "approve", "The hit is false.")
                export("twice", result.run_id)
                export("cleared", stack.run(request).run_id)
            if result.candidates:
                export("chosen", client.wait(client.choose(result.run_id, "c2")).run_id)
            export(name, result.run_id)
    return bundles


@pytest.fixture
def bundle(exported):
    return exported[NEWS][0]


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(pairs, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as made, warnings.catch_warnings(action="ignore"):
        for name, body in pairs:
            made.writestr(name, body)
    return file.getvalue()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def packed(members):
    file = io.BytesIO()
    archive.pack(members.items(), file)
    return file.getvalue()


def forged(content, prefix, old, new, *, mend_calls=True):
    """Edits the first member with the prefix that holds `old`, and mends the hashes and the seal."""
    members = members_of(content)
    name = next(name for name, body in members.items() if name.startswith(prefix) and old in body)
    before, members[name] = members[name], members[name].replace(old, new)
    if mend_calls:
        calls = members["provider_calls.json"]
        members["provider_calls.json"] = calls.replace(
            sha256(before).encode(), sha256(members[name]).encode()
        )
    return packed(mended(members))


def mended(members):
    manifest = json.loads(members.pop("manifest.json"))
    manifest["sha256"] = {name: sha256(body) for name, body in members.items()}
    return {"manifest.json": json.dumps(manifest).encode(), **members}


def problems(content):
    return [f"{it.member} {it.problem}" for it in verify_bundle(content).mismatches]


def kyb_verify(tmp_path, content, *flags):
    (tmp_path / "bundle.zip").write_bytes(content)
    return CliRunner().invoke(
        app_for(), ["verify", str(tmp_path / "bundle.zip"), *flags], catch_exceptions=False
    )


def test_every_demo_bundle_verifies_and_recomputes_alike(exported):
    assert len(exported) == len(DEMO_REQUESTS) + 3
    for name, (content, recorded_digest) in exported.items():
        found = verify_bundle(content)
        assert (found.mismatches, found.digest) == ([], recorded_digest), name
        assert recompute(found.runs[0].read()).model_dump() == {"disagreements": (), "unanswered": ()}, name


def test_a_bundle_holds_what_an_auditor_asks_for(exported):
    members = members_of(exported[FALSE_HIT][0])
    read = {name: json.loads(body) for name, body in members.items() if name.endswith(".json")}
    assert read["manifest.json"]["format"] == 1
    assert read["request.json"]["name"] == "Wrenfold Optics Ltd"
    assert read["versions.json"].keys() == {"code", "policy", "prompt", "model", "lists"}
    assert all(read["versions.json"].values())
    assert "KESSIMER" in json.dumps(read["list_entries.json"][0]["entry"])
    assert read["transcript.json"]["prompt"]["system"]
    assert read["review.json"]["decisions"][0]["result_hash"] == sha256(members["result.json"])
    assert len(read["provider_calls.json"]) == sum(name.startswith("replies/") for name in members) > 0
    for call in read["provider_calls.json"]:
        assert call["retrieved_at"]
        assert call["reply"]["sha256"] == sha256(members[call["reply"]["member"]])
    assert json.loads(members_of(exported["Pelloway"][0])["guard_rejections.json"])
    assert not any(b"demo-key" in body for body in members.values())


def test_exporting_again_gives_the_same_file(exported):
    assert exported["twice"] == exported[FALSE_HIT]


def test_every_byte_of_the_zip_file_is_under_the_seal():
    content = packed({"a.json": b"{}", "replies/b.txt": b"text " * 20})
    assert archive.unpack(io.BytesIO(content))[-1] == []
    for at in range(len(content)):
        for bit in range(8):
            changed = content[:at] + bytes([content[at] ^ 1 << bit]) + content[at + 1 :]
            assert archive.resembles_bundle(io.BytesIO(changed))
            assert archive.unpack(io.BytesIO(changed))[-1], (at, bit)


def test_one_changed_byte_anywhere_in_a_bundle_is_a_mismatch(bundle):
    for at in {*range(60), *range(0, len(bundle), 13), *range(len(bundle) - 200, len(bundle))}:
        assert problems(bundle[:at] + bytes([bundle[at] ^ at % 255 + 1]) + bundle[at + 1 :]), at


def test_a_bundle_cut_short_or_added_to_is_a_mismatch(bundle):
    for changed in (*(bundle[:end] for end in range(2, len(bundle), 211)), bundle + b"\n", b"\n" + bundle):
        assert problems(changed)


@pytest.mark.parametrize("content", [b"", b"name,country\n", b"%PDF-1.7" + bytes(500)])
def test_another_kind_of_file_is_bad_input(content):
    with pytest.raises(BadInput, match="no audit bundle"):
        verify_bundle(content)


def test_each_removed_or_edited_member_is_named(bundle):
    members = members_of(bundle)
    for name, body in members.items():
        removed = {other: it for other, it in members.items() if other != name}
        for changed in (removed, members | {name: body + b"\xff"}):
            assert {it.member for it in verify_bundle(packed(changed)).mismatches} == {name}


def test_an_added_or_repeated_member_is_named(bundle):
    members = members_of(bundle)
    assert problems(packed(members | {"../x.txt": b""})) == ["../x.txt is not in the manifest"]
    repeated = zipped([("result.json", b"{}"), *members.items()])
    assert "the zip file holds result.json more than once" in problems(repeated)


def test_zipping_again_is_caught_though_the_manifest_was_mended(bundle):
    members = members_of(bundle)
    members["result.json"] = members["result.json"].replace(b'"outcome":"review"', b'"outcome":"clear"')
    assert "result.json differs from its hash in the manifest" in problems(zipped(members.items()))
    [problem] = problems(zipped(mended(members).items()))
    assert "no seal" in problem


@pytest.mark.parametrize(
    ("name", "member", "old", "new", "expected"),
    [
        (NEWS, "replies/", b"was fined", b"was not fined", "does not stand in https://freight-weekly"),
        (NEWS, "result.json", b"84,000", b"8,400", "does not stand in https://freight-weekly"),
        (NEWS, "request.json", b"Grimswade", b"Other", "request.json disagrees with result.json"),
        (NEWS, "run.json", b"Grimswade", b"Other", "run.json disagrees with result.json"),
        (NEWS, "transcript.json", b'"message"', b'"note"', "transcript.json is missing or cannot be read"),
        (FALSE_HIT, "result.json", b'"outcome":"review"', b'"outcome":"clear"', "is not the result that"),
        (FALSE_HIT, "list_entries.json", b"KESSIMER", b"OTHER", "list_entries.json disagrees"),
    ],
)
def test_a_mended_seal_does_not_hide_a_contradiction(exported, name, member, old, new, expected):
    found = problems(forged(exported[name][0], member, old, new))
    assert found
    assert all(expected in problem for problem in found)


def test_a_reply_is_held_to_the_hash_beside_its_call(bundle):
    [problem] = problems(forged(bundle, "replies/", b"active", b"closed", mend_calls=False))
    assert problem.endswith("differs from its hash in provider_calls.json")


def test_a_thorough_forgery_is_caught_by_the_recorded_digest_alone(exported, tmp_path):
    content, digest = exported[NEWS]
    forgery = forged(content, "replies/", b"Exampleton", b"Elsewhere")
    assert kyb_verify(tmp_path, forgery).exit_code == 0
    assert kyb_verify(tmp_path, forgery, "--digest", digest).exit_code == 1
    assert kyb_verify(tmp_path, content, "--digest", digest.upper()).exit_code == 0


@pytest.mark.parametrize(
    ("name", "member", "old", "new", "fact"),
    [
        (NEWS, "replies/0002", b'"active"', b'"dissolved"', "registration check"),
        (NEWS, "result.json", b'"ofac":"not_met"', b'"ofac":"met"', "blocked by ownership (ofac)"),
        (NEWS, "result.json", b'"verdict":"met"', b'"verdict":"possible"', "beneficial owner"),
        (CHAIN, "replies/", b"50-to-75", b"25-to-50", "effective share of"),
        ("Fenwhistle", "result.json", b'"company_dissolved"', b'"name_former"', "reason company_dissolved"),
    ],
)
def test_a_disagreement_is_listed_and_is_no_failure(exported, tmp_path, name, member, old, new, fact):
    done = kyb_verify(tmp_path, forged(exported[name][0], member, old, new), "--recompute", "--json")
    assert done.exit_code == 0
    assert any(it["fact"].startswith(fact) for it in json.loads(done.stdout)["recomputed"]["disagreements"])


def test_a_newer_format_is_not_judged(bundle):
    with pytest.raises(KybError, match="newer release"):
        verify_bundle(forged(bundle, "manifest.json", b'"format": 1', b'"format": 3'))


def test_unpacking_is_bounded(monkeypatch, bundle):
    members = members_of(bundle)
    unbounded_method = verify_bundle(zipped(members.items(), zipfile.ZIP_BZIP2))
    assert unbounded_method.runs == []
    monkeypatch.setattr(archive, "MAX_BYTES", 1_000_000)
    assert "unpacks to more than" in problems(packed(members | {"zeros": bytes(1_000_001)}))[0]


def test_a_members_name_cannot_drive_the_terminal(bundle, tmp_path):
    done = kyb_verify(tmp_path, packed(members_of(bundle) | {"\x1b[2J[red]": b""}))
    assert done.exit_code == 1
    assert "\\x1b[2J[red] is not in the manifest" in done.stdout


def test_verifying_needs_no_stack(exported, tmp_path, monkeypatch):
    content, digest = exported[CHAIN]
    (tmp_path / "bundle.zip").write_bytes(content)
    monkeypatch.setenv("KYB_HOME", str(tmp_path / "home"))
    script = "import sys; sys.modules['moto'] = None; from kyb_cli.main import main; main()"
    command = [sys.executable, "-c", script, "verify", tmp_path / "bundle.zip", "--recompute"]
    assert digest in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not (tmp_path / "home").exists()
