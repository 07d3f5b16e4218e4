"""The brief of a case that code writes, and its checks on what a model would change in it."""
