"""What public records say of a company's own people, sanctions apart: public office, and bans."""
