"""A run: what was asked, found and concluded, and the policy that judges it."""
