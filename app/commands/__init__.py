"""What the menus and the toolbar do."""
