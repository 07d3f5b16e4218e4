"""France's company search, which joins the Sirene register, the national one and the official gazette."""
