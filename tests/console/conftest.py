import shutil
from contextlib import ExitStack, contextmanager

import pytest

from kyb_console.desk import Desk
from kyb_console.server import listen, make_server
from kyb_local.demo import DEMO_WORLD
from tests.console.hosting import host
from tests.console.providers import PROGRAM, real_provider, serving
from tests.support.world import inhabit

# Chromium would otherwise call its maker's services, and the provider's page would fetch a style sheet.
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def open_console(stack):
    @contextmanager
    def opened(world=DEMO_WORLD, **desk):
        stack.is_demo = "demo_names" in desk
        with (
            inhabit(stack, world),
            listen(0) as listener,
            serving(make_server(Desk(stack.client, **desk), listener)) as address,
        ):
            yield address
        stack.is_demo = False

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
        playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY) as chromium,
    ):
        yield chromium


@pytest.fixture
def new_page(browser):
    """Each page is another person's browser. The test fails if a script does."""
    errors = []
    with ExitStack() as contexts:

        def opened():
            page = contexts.enter_context(browser.new_context()).new_page()
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: errors.append(error))
            return page

        yield opened
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
