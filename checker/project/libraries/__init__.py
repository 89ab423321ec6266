"""How far an edit of a shared script reaches."""
