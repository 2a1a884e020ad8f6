"""What reasonbook's notebooks share. docs/api.md lists the public names."""
