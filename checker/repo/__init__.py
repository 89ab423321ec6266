"""Access to a repository: its working tree, its index or a commit."""
