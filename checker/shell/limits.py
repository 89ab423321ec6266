"""Bounds that keep a script from filling the stack or the memory. Its work is bounded by `checker.core.budget`."""

NESTING = 50  # of compound commands, substitutions and parentheses
CALL_DEPTH = 40  # of functions, `source`, `eval` and child shells
VALUE_CHARACTERS = 10_000_000
WORDS = 100_000  # from one expansion, or in one array

# Past these the evaluator knows less, which is no fault of the script.
CHOICES = 8  # texts kept for a value that differs between branches
VARIANTS = 16  # readings of a script that is built from such values
UNDECIDED_TURNS = 2  # of a `while` loop that may have ended already
TURNS = 1_024  # of any loop
SERVING_TURNS = 256  # of a loop that starts servers
MATCHED = 4_096  # characters of a value that a pattern is matched against
REACH = 3  # scripts that name no engine, between a job's script and one that does
RESTARTS = 12  # after finding that a script refuses to run without some name
