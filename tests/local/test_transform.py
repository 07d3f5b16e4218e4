import pytest

from kyb_local import transform

TEMPLATE = b"""
Transform: AWS::Serverless-2016-10-31
Resources:
  %s:
    Type: AWS::Serverless::SimpleTable
"""


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr("kyb_local.kept._FOLDER", tmp_path / "cache")
    return tmp_path / "cache" / "template.pickle"


def test_what_is_kept_serves_the_same_template_and_no_other(kept):
    first = transform.transformed(TEMPLATE % b"First")
    written_at = kept.stat().st_mtime_ns

    assert transform.transformed(TEMPLATE % b"First") == first
    assert kept.stat().st_mtime_ns == written_at
    assert list(transform.transformed(TEMPLATE % b"Other")["Resources"]) == ["Other"]


def test_a_half_written_file_is_made_again(kept):
    whole = transform.transformed(TEMPLATE % b"First")
    kept.write_bytes(kept.read_bytes()[:90])

    assert transform.transformed(TEMPLATE % b"First") == whole


def test_a_folder_that_cannot_be_written_does_no_harm(kept):
    kept.parent.touch()

    assert transform.transformed(TEMPLATE % b"First")["Resources"]["First"]["Type"] == "AWS::DynamoDB::Table"
