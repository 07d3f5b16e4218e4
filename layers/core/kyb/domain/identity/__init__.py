"""Names, people, identifiers and countries."""
