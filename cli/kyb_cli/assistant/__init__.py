"""kyb as an MCP server. Its reader is a model, so it is told little, and only what passes the guard."""
