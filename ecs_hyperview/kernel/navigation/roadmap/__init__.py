"""The still walls as segments, and a graph of the places between them."""
