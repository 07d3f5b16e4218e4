"""Poland's court register (KRS). It cannot be searched by name, and it masks every person."""
