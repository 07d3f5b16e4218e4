"""The open data of Latvia's Register of Enterprises."""
