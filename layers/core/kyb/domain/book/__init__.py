"""All customers together: watching, passes and the overview."""
