"""Norway's Brønnøysund register: companies, their roles, their group parents and their VAT registration."""
