"""LDtk projects: `reader` turns one level of a project into a Plan."""
