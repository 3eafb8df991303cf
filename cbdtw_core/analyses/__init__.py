"""What people ask of the pipeline."""
