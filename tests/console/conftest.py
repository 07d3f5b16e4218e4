import shutil
from contextlib import contextmanager

import pytest

from kyb_console.desk import Desk
from kyb_console.server import listen, make_server
from kyb_local.demo import DEMO_WORLD
from tests.console.hosting import host
from tests.console.providers import PROGRAM, real_provider, serving
from tests.support.world import inhabit

# Chromium would otherwise call its maker's services.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def open_console(stack):
    @contextmanager
    def opened(world=DEMO_WORLD, **desk):
        with (
            inhabit(stack, world),
            listen(0) as listener,
            serving(make_server(Desk(stack.client, **desk), listener)) as address,
        ):
            yield address

    return opened


@pytest.fixture(scope="session")
def issuer():
    if not PROGRAM.exists():
        pytest.skip("there is no OpenID provider: run `make oidc-provider`")
    with real_provider() as address:
        yield address


@pytest.fixture
def hosted(tmp_path, issuer):
    with host(tmp_path / "hosted", issuer) as stack:
        yield stack


@pytest.fixture
def console(open_console):
    with open_console(demo_names=("Larkmere Bakery Ltd",)) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("there is no Chromium on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as it,
    ):
        yield it


@pytest.fixture
def page(browser):
    """The test fails if a script does."""
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
