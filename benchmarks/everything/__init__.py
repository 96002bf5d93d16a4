"""Every operation that a user waits for, through the window, the command line and the library."""
