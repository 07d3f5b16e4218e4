"""The part of an address that names a customer: its id, or any reference."""

from werkzeug.routing import PathConverter

from kyb.api.segments import from_segment, to_segment


class ReferenceConverter(PathConverter):
    # A reference may hold slashes. An id holds none, so what follows one belongs to another route.
    regex = r"c-[0-9a-f]{32}|(?!c-[0-9a-f]{32}/).+?"
    part_isolating = False

    def to_python(self, value: str) -> str:
        return from_segment(value)

    def to_url(self, value: str) -> str:
        return to_segment(value)
