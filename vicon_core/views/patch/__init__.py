"""The views that only a linear code of patches has."""
