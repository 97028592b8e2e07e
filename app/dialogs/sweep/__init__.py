"""The sweep dialog: what to vary, and what came of it."""
