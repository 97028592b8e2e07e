"""The live renderer: it draws a `Plot` on the screen."""
