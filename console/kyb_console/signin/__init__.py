"""Signing in with OpenID Connect. Only `provider` and `routes` import the libraries that it needs."""
