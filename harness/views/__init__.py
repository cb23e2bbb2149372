"""Drawing on a terminal: a board, and a run of games as it goes."""
