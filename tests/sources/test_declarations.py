"""What follows from a source's declaration."""

import subprocess
import sys
from dataclasses import replace

import httpx
import pytest

from kyb.domain.errors import BadSetting
from kyb.settings import load_settings
from kyb.sources.availability import sources_in_use
from kyb.sources.catalog import CATALOG
from kyb.sources.http import exchange

CONTACT = "ops@example.com"


def test_settings_are_checked_without_importing_a_provider():
    script = "import sys, kyb.settings, kyb_cli.main; kyb.settings.load_settings(); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "kyb.sources" not in imported.stdout.split()


def test_a_source_s_own_variable_comes_before_the_shared_one():
    shared = "gleif=https://a.example/v1/, vies=https://b.example/x,y"
    settings = load_settings({"KYB_SOURCE_URLS": shared, "KYB_GLEIF_URL": "https://c.example"})
    urls = [settings.url(name) for name in ("gleif", "vies", "un")]
    assert urls == ["https://c.example", "https://b.example/x,y", None]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("KYB_SOURCE_URLS", "https://a.example"),
        ("KYB_SOURCE_URLS", "glief=https://a.example"),
        ("KYB_SOURCE_URLS", "gleif=a.example"),
        ("KYB_CONTACT", "Compliance team"),
        ("KYB_CONTACT", "ops@example.com\nX-Other: 1"),
    ],
)
def test_a_bad_setting_is_refused_by_name(variable, value):
    with pytest.raises(BadSetting, match=variable):
        load_settings({variable: value})


@pytest.mark.parametrize("contact", ["", CONTACT])
def test_a_source_that_demands_a_contact_is_off_without_one(monkeypatch, contact):
    monkeypatch.setitem(CATALOG, "vies", replace(CATALOG["vies"], needs_contact=True))
    assert ("vies" in sources_in_use(load_settings({"KYB_CONTACT": contact}), ())) is bool(contact)


@pytest.mark.parametrize("needs_contact", [True, False])
def test_only_a_source_that_demands_the_contact_is_sent_it(needs_contact):
    source = replace(CATALOG["vies"], needs_contact=needs_contact)
    echo = httpx.MockTransport(lambda request: httpx.Response(200, text=request.headers["User-Agent"]))
    options = {"base_url": "http://localhost", "key": None, "timeout_s": 8, "contact": CONTACT}
    call = exchange(httpx.Client(transport=echo), source, source.probe, **options)
    assert (CONTACT in call.response) is needs_contact
