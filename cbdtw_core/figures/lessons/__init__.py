"""The lessons' figures."""
