import ipaddress
import json
import os
import socket
import sqlite3
import traceback
from pathlib import Path

import pytest

from kyb_cli.main import collect_garbage_rarely

pytest_plugins = ["tests.support.cli", "tests.support.receiver"]


def pytest_configure():
    collect_garbage_rarely()


def pytest_xdist_auto_num_workers():
    """Many tests wait for a timer, a browser or a server, so each core can serve more than one."""
    return (os.cpu_count() or 1) + 2


@pytest.fixture(autouse=True, scope="session")
def isolation(tmp_path_factory):
    """No test sees the developer's keys, settings, state folder or AWS account, or leaves this machine."""
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def local_resolve(host, *args, **options):
        _require_loopback(host)
        return resolve(host, *args, **options)

    def local_connect(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            _require_loopback(address[0])
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", local_resolve)
        patch.setattr(socket.socket, "connect", local_connect)
        for name in list(os.environ):
            ours = name.startswith(("ANTHROPIC_", "AWS_", "KYB_", "OPENAI_")) and name != "KYB_REFERENCE_DATA"
            if ours or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("KYB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("KYB_SOURCES", "none")
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(autouse=True, scope="session")
def no_waiting_for_the_disk():
    """Syncing guards against a power cut, which no test stages."""
    connect = sqlite3.connect

    def connect_unsynced(*args, **options):
        db = connect(*args, **options)
        db.execute("PRAGMA synchronous = OFF")
        return db

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_unsynced)
        yield


def _require_loopback(host):
    try:
        allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        raise OSError(f"Tests may connect to loopback only, not to {host}")


@pytest.fixture
def stack(tmp_path):
    """An empty local stack with no source on. The test fails if the template denied a function anything."""
    from tests.support.stack import Stack

    with Stack(tmp_path / "stack") as stack:
        yield stack
    for function, error in stack.failures:
        print(f"--- {function} raised:", *traceback.format_exception(_first_cause(error)), sep="\n")
    assert not stack.denied
    causes = [_first_cause(error) for _, error in stack.failures]
    assert not [cause for cause in causes if isinstance(cause, KeyError) and "KYB_" in str(cause)]


def _first_cause(error):
    return _first_cause(error.__context__) if error.__context__ else error


@pytest.fixture
def aws(stack):
    """For calling the library directly: it finds the stack's tables, buckets, keys and settings."""
    return stack


@pytest.fixture(scope="session")
def reference_data():
    folder = os.environ.get("KYB_REFERENCE_DATA")
    if not folder:
        pytest.skip("KYB_REFERENCE_DATA does not name a folder of real samples")
    return Path(folder).resolve()


@pytest.fixture
def bods_schema(reference_data):
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    files = (reference_data / "data/ownership/bods-0.4/schema").glob("*.json")
    schemas = (json.loads(file.read_bytes()) for file in files)
    registry = Registry().with_resources(
        (it["$id"], Resource.from_contents(it)) for it in schemas if "$id" in it
    )
    return Draft202012Validator({"$ref": "urn:statement"}, registry=registry)
