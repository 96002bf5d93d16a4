"""The concept table, its text vectors and the icon. Installs as `annotator.resources`."""
