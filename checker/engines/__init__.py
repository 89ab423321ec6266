"""What each release of an inference engine accepts, and what a launch gets wrong under it."""
