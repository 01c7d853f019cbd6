"""What sound files hold: their samples, their parts and their loop points."""
