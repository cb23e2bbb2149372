"""What is behind a seat: a running player, its keeper, and one request to it against the clock."""
