"""The SEC's EDGAR, which shows that a US company is listed. It is no register, and knows no legal status."""
