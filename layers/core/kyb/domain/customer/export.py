"""The record of a customer's dossier or bundle."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from kyb.domain.value import Value, is_none

CustomerFormat = Literal["html", "bundle"]


class Sample(Value):
    """The random sample for which a customer was drawn."""

    model_config = ConfigDict(extra="forbid")

    seed: str = Field(pattern=r"^[ -~]{1,100}$")
    size: int = Field(ge=0)
    of: int = Field(ge=0)
    """The size of the book."""


class NewCustomerExport(Value):
    model_config = ConfigDict(extra="forbid")

    format: CustomerFormat
    sample: Sample | None = None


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
    sample: Sample | None = Field(None, exclude_if=is_none)


class CustomerDownload(CustomerExport):
    url: str
    """Serves the file for five minutes."""
