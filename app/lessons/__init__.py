"""The lessons: their source, the panel that takes a student through one, and worksheets."""
