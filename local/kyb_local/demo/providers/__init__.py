"""Each module answers a request about a world in one provider's wire shape."""
