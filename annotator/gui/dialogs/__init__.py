"""What the menus open."""
