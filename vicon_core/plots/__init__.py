"""A figure as data, which the window and files both draw from. It knows nothing of models."""
