"""The lessons, installed so that the window can show them."""
