"""The screens of the rail, a folder each, and what they are built on."""
