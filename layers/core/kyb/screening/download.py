"""Fetches lists from their publishers. Whatever goes wrong, the last good copy stays current."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Thread

import httpx

from kyb import __version__
from kyb.domain.errors import BadInput, KybError
from kyb.screening.failures import note_failure
from kyb.screening.library import install
from kyb.screening.publishers import MAX_FILE_BYTES, PUBLISHERS
from kyb.settings import Settings
from kyb.sources.http import PAST_ANY_PROXY, tls_context
from kyb.storage.lists import ListStore

DEADLINE_S = 600
# The EU's server can take over a minute to start sending.
_TIMEOUT = httpx.Timeout(120, connect=4)
# OFAC has refused agents that do not begin like a browser's.
_HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; kyb-research/{__version__})"}
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)

Progress = Callable[[str, int, int | None], None]
"""Told a list's name, the bytes received of its current file, and that file's size if known."""


def refresh(
    store: ListStore,
    names: Sequence[str],
    settings: Settings,
    *,
    force: bool = False,
    progress: Progress = lambda name, received, size: None,
) -> dict[str, str]:
    """Refreshes the lists side by side. Returns why each one that failed did."""

    def attempt(name: str) -> str | None:
        publisher, own_url = PUBLISHERS[name], settings.url(name)
        try:
            edition = publisher.read(_fetch_all(name, own_url or publisher.url, progress))
            if not own_url and len(edition.entries) < publisher.fewest_entries:
                raise BadInput(f"it has only {len(edition.entries)} entries")
            install(store, name, edition, force=force)
        except BadInput as error:
            return f"the download was refused because {error}"
        except KybError as error:
            return str(error)
        return None

    outcomes: dict[str, str | None] = dict.fromkeys(names, "the download stopped on an unexpected error")

    def note(name: str) -> None:
        outcomes[name] = attempt(name)

    # Not a pool, whose threads would keep the process alive for as long as a download hangs.
    threads = [Thread(target=note, args=[name], daemon=True) for name in names]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    failures = {name: why for name, why in outcomes.items() if why}
    for name, why in failures.items():
        note_failure(store, name, why)
    return failures


def _fetch_all(name: str, url: str, progress: Progress) -> list[bytes]:
    deadline = time.monotonic() + DEADLINE_S
    files = []
    try:
        with httpx.Client(
            headers=_HEADERS,
            timeout=_TIMEOUT,
            follow_redirects=True,
            mounts=PAST_ANY_PROXY,
            verify=tls_context(),
        ) as client:
            for position, part in enumerate(PUBLISHERS[name].parts or [""]):
                status, content = _fetch(client, f"{url}/{part}" if part else url, name, deadline, progress)
                # Addresses and comments add detail to a hit; entries and aliases make it.
                if status != 200 and (position < 2 or status != 404):
                    raise KybError(f"the server answered HTTP {status}{f' for {part}' if part else ''}")
                files.append(content)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise KybError(f"could not connect to {httpx.URL(url).host}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise KybError(f"the download broke off ({type(error).__name__})") from None
    return files


def _fetch(
    client: httpx.Client, url: str, name: str, deadline: float, progress: Progress
) -> tuple[int, bytes]:
    def attempt() -> tuple[int, bytes]:
        with client.stream("GET", url) as response:
            if response.status_code != 200:
                return response.status_code, b""
            return 200, _receive(response, name, deadline, progress)

    for wait_s in PUBLISHERS[name].retry_waits_s:
        with suppress(*_DROPPED):
            status, content = attempt()
            if status < 500:
                return status, content
        if time.monotonic() + wait_s > deadline:
            break
        time.sleep(wait_s)
    return attempt()


def _receive(response: httpx.Response, name: str, deadline: float, progress: Progress) -> bytes:
    size = int(response.headers.get("Content-Length", 0)) or None
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        progress(name, response.num_bytes_downloaded, size)
        if len(content) > MAX_FILE_BYTES:
            raise BadInput(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
        if time.monotonic() > deadline:
            raise KybError(f"the download took more than {DEADLINE_S} s")
    return bytes(content)
