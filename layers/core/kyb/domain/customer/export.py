"""The record of a customer's dossier or bundle."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict

from kyb.domain.value import Value

CustomerFormat = Literal["html", "bundle"]


class NewCustomerExport(Value):
    model_config = ConfigDict(extra="forbid")

    format: CustomerFormat


class CustomerExport(Value):
    customer_id: str
    last_entry: int
    """The newest entry of the timeline that the file holds."""
    by: str
    by_name: str | None = None
    at: datetime
    format: CustomerFormat
    digest: str
    """The SHA-256 of the file."""


class CustomerDownload(CustomerExport):
    url: str
    """Serves the file for five minutes."""
