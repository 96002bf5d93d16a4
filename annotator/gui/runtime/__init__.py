"""What the screens share and never show: the open project, background work, jobs, writes and previews."""
