"""Files that enter and leave a project."""
