"""The local state folder."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("KYB_HOME", "").strip()
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("kyb", appauthor=False)
