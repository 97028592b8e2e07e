"""The views that only GCAL has."""
