"""The local state folder."""

import os
from pathlib import Path

import platformdirs

_SERVED_AT = "console-address"


def home() -> Path:
    chosen = os.environ.get("KYB_HOME", "").strip()
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("kyb", appauthor=False)


def console_address() -> str:
    """Where `kyb serve` answers for this folder, or last did."""
    file = home() / _SERVED_AT
    served = file.read_text() if file.exists() else "http://127.0.0.1:8400"
    return os.environ.get("KYB_CONSOLE_URL", "").strip().rstrip("/") or served


def remember_console_address(address: str) -> None:
    (home() / _SERVED_AT).write_text(address)
