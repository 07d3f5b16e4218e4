"""What a step starts from if it asks providers. The other steps are spared the HTTP client."""

from functools import cached_property

from kyb.sources.gateway import Gateway
from kyb.sources.routing import Registries
from kyb.sources.source import Asker
from kyb.steps.context import Context


class AskingContext(Context):
    @cached_property
    def gateway(self) -> Asker:
        return Gateway(self.run_as_asked, self.setup, self.settings)

    @cached_property
    def registries(self) -> Registries:
        return Registries(self.gateway, self.setup.sources, self.settings)
