"""Providers. Each one's `connect` chooses a wire format, and carries it."""
