"""Prepare → segment → describe → warp. Each stage takes the last one's result and its own settings."""
