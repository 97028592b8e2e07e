"""Plots and runs as files."""
