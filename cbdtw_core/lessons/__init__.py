"""The lessons' examples and arithmetic. Nothing here draws."""
