"""What everything else stands on: errors, limits, settings and array types."""
