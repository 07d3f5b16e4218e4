"""The analyst's console. It reaches customers, cases and runs only through the stack's API."""
