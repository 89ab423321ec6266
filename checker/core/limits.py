"""Bounds on hostile or broken input, each far above real use. docs/limits.md lists them."""

WORK = 10_000_000  # for one file, in the units of budget.py
FILE_BYTES = 32 * 1024 * 1024
YAML_DEPTH = 100
YAML_NODES = 2_000_000  # per file, with aliases expanded
POINTS_PER_CONFIG = 10_000
SYMLINK_HOPS = 40
