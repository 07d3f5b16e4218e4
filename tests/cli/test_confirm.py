"""A hit on a list of the firm's own is confirmed, bundled and lifted from the command line."""


def test_a_true_match_is_confirmed_bundled_and_lifted(kyb, tmp_path, monkeypatch):
    monkeypatch.setenv("KYB_SOURCES", "none")
    (tmp_path / "deny.csv").write_text("Name\nNorvane Shipping Ltd\n")
    kyb("lists", "add", "deny", tmp_path / "deny.csv")
    run = kyb("check", "Norvane Shipping Ltd", "--country", "GB", "--reference", "n", "--json").json
    [hit] = run["screening"]["hits"]
    customer = kyb("confirm", run["run_id"], hit["id"], "--reason", "The same papers.", "--json").json
    assert (customer["status"], customer["rating"]["level"]) == ("restricted", "high")

    kyb("export", "n", "--format", "bundle", "--out", tmp_path / "n.zip")
    assert kyb("verify", tmp_path / "n.zip").code == 0
    assert kyb("customers", "lift", "n", "--reason", "A mistake.", "--json").json["status"] == "applicant"
