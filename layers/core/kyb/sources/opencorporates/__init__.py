"""OpenCorporates, an aggregator of the world's registers."""
