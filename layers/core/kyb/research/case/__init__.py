"""The loop as the case analyst: its opening, its tools, and what its answer comes to."""
