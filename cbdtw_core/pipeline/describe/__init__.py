"""From prepared samples or segments to the rows of numbers that are warped."""
