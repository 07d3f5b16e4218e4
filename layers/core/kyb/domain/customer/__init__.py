"""A customer: its identity, its entries, its concerns and its cases."""
