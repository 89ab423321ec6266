"""The implementation of the `policy` command. Nothing in this package is a public API."""

__version__ = "0.1.0"
