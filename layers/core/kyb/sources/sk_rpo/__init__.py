"""Slovakia's register of legal persons (RPO)."""
