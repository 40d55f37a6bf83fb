"""One UCI process, and its agreement with the referee on one position."""
