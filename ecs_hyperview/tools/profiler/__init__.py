"""What F2 shows and `--profile` prints: where the time of each frame goes."""
