"""The tutorial, installed so that the Help menu can show it."""
