"""How to turn a source on: with environment variables locally, and with parameters and keys in a stack."""

from typing import NamedTuple

from kyb.settings import key_variable, url_variable
from kyb.sources.source import Source


class Remedies(NamedTuple):
    stack: str | None = None
    """The name of a deployed stack."""

    @property
    def list_of_sources(self) -> str:
        return "the Sources parameter" if self.stack else "KYB_SOURCES"

    def enable(self, name: str) -> str:
        then = ", and deploy again" if self.stack else ""
        return f"Add {name} to {self.list_of_sources}{then}."

    def give_key(self, source: Source) -> str:
        origin = f" from {source.key_from}" if source.key_from else ""
        if self.stack:
            remedy = f"Store a key{origin} with `kyb keys set {source.name} --stack {self.stack}`"
            own_server = f", or put {source.name}=ADDRESS of your own server in the SourceUrls parameter"
        else:
            remedy = f"Set {key_variable(source.name)} to a key{origin}"
            own_server = f", or {url_variable(source.name)} to your own server"
        return f"{remedy}{own_server}." if source.self_hostable else f"{remedy}."

    def give_contact(self) -> str:
        setting = "the Contact parameter" if self.stack else "KYB_CONTACT"
        return f"Set {setting} to your e-mail address, which this source demands."

    def fetch_list(self, name: str) -> str:
        if self.stack:
            return "The stack fetches it every six hours. Invoke its RefreshListsFunction to fetch it now."
        return f"Run `kyb lists update`, or `kyb lists import {name} PATH`."
