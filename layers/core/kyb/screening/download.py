"""Fetches lists from their publishers. Whatever goes wrong, the last good copy stays current."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Thread

import httpx

from kyb import __version__
from kyb.domain.errors import BadInput, KybError
from kyb.domain.value import digest
from kyb.screening.failures import note_failure
from kyb.screening.library import confirm, install, validators_of
from kyb.screening.pointers import Validators
from kyb.screening.publisher import MAX_FILE_BYTES
from kyb.screening.publishers.official import PUBLISHERS
from kyb.settings import Settings
from kyb.sources.http import PAST_ANY_PROXY, tls_context
from kyb.storage.lists import ListStore

DEADLINE_S = 600
# The EU's server can take over a minute to start sending.
_TIMEOUT = httpx.Timeout(120, connect=4)
# OFAC has refused agents that do not begin like a browser's.
_HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; kyb-research/{__version__})"}
_DROPPED = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

Progress = Callable[[str, int, int | None], None]
"""Told a list's name, the bytes received of its current file, and that file's size if known."""


@dataclass(frozen=True)
class _File:
    status: int
    content: bytes = b""
    conditions: dict[str, str] = field(default_factory=dict)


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
            known = {} if force else validators_of(store, name)
            files = _fetch_all(name, own_url or publisher.url, known, progress)
            if files is None:
                confirm(store, name, known)
                return None
            edition = publisher.read([file.content for file in files.values()])
            if not own_url and len(edition.entries) < publisher.fewest_entries:
                raise BadInput(f"it has only {len(edition.entries)} entries")
            validators = {key: file.conditions for key, file in files.items() if file.status == 200}
            install(store, name, edition, force=force, validators=validators)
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


def _fetch_all(name: str, url: str, known: Validators, progress: Progress) -> dict[str, _File] | None:
    """Each file by a hash of its address, which may hold a token. None if not one of them has changed."""
    deadline = time.monotonic() + DEADLINE_S
    addresses = [f"{url}/{part}" for part in PUBLISHERS[name].parts] or [url]

    def fetch(address: str, conditions: dict[str, str]) -> _File:
        file = _fetch(client, address, conditions, name, deadline, progress)
        # Addresses and comments add detail to a hit; entries and aliases make it.
        may_be_absent = file.status == 404 and address in addresses[2:]
        if not (file.status == 200 or may_be_absent or (file.status == 304 and conditions)):
            part = f" for {address.rpartition('/')[2]}" if address != url else ""
            raise KybError(f"the server answered HTTP {file.status}{part}")
        return file

    try:
        with httpx.Client(
            headers=_HEADERS,
            timeout=_TIMEOUT,
            follow_redirects=True,
            mounts=PAST_ANY_PROXY,
            verify=tls_context(),
        ) as client:
            keys = {digest(address): address for address in addresses}
            files = {key: fetch(address, known.get(key, {})) for key, address in keys.items()}
            if all(file.status == (304 if key in known else 404) for key, file in files.items()):
                return None
            # The files themselves are not kept, so a change to one takes them all.
            return {key: fetch(keys[key], {}) if file.status == 304 else file for key, file in files.items()}
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise KybError(f"could not connect to {httpx.URL(url).host}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise KybError(f"the download broke off ({type(error).__name__})") from None


def _fetch(
    client: httpx.Client, url: str, conditions: dict[str, str], name: str, deadline: float, progress: Progress
) -> _File:
    def attempt() -> _File:
        with client.stream("GET", url, headers=conditions) as response:
            if response.status_code != 200:
                return _File(response.status_code)
            given = {asking: response.headers.get(header, "") for header, asking in _CONDITIONS.items()}
            usable = {asking: value for asking, value in given.items() if value and value.isascii()}
            return _File(200, _receive(response, name, deadline, progress), usable)

    for wait_s in PUBLISHERS[name].retry_waits_s:
        with suppress(*_DROPPED):
            file = attempt()
            if file.status < 500:
                return file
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
