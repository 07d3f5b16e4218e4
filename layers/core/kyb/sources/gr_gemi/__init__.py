"""Greece's general commercial register (GEMI)."""
