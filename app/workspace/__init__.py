"""The runs on show, and the threads that train, draw and keep them."""
