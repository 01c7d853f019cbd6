"""The loops of features that do a little for each of many components, in every step."""
