"""Tables as people keep them, read in one way for `kyb batch` and `kyb screen --file`."""
