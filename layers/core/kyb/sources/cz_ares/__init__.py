"""Czechia's ARES, which serves the public register of companies with its whole history."""
