"""Built-in items, made from a seed. They need no download."""
