"""The lesson on principal components."""
