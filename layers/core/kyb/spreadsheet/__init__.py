"""Tables as people keep them, read in one way for every command and for the console."""
