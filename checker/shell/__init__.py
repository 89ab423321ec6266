"""A bash parser, and an evaluator that works out what a script would run without running anything."""
