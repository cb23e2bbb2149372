"""What game records say about a field of players: standings, ratings, and the page that shows them."""
