"""Tournaments: a field of players, who meets whom, and the games still to play, here or on a cluster."""
