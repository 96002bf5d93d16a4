"""What a user does, written once for the window and the command line."""
