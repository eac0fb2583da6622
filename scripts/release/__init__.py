"""The parts of scripts/package. They need only the standard library of Python 3.11."""
