"""Luttrell's visual cortex network."""
