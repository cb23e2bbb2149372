"""A person against a player."""
