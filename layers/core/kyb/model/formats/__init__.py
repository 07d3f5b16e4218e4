"""Wire formats. Each writes a conversation as a request, and reads a reply as a turn."""
