"""What a model read in a document, which comes after the document's own entry."""

from typing import Literal

from kyb.domain.customer.entry import Act
from kyb.domain.customer.state import Customer


class NamesRead(Act):
    kind: Literal["names_read"] = "names_read"
    document_id: str
    names: tuple[str, ...]

    def sentence(self) -> str:
        return f"The names that a model read in {self.document_id} are watched."

    def apply(self, customer: Customer) -> None:
        customer.watch_in_documents(self.names)
