"""Companies House, the United Kingdom's register."""
