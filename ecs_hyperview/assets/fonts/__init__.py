"""Fonts whose letters are pictures: BMFont, and a plain grid."""
