"""`kinarow play --web`: a server on loopback, and in `static/` the page that it serves."""
