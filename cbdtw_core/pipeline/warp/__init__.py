"""Dynamic time warping over any local distance: windows, steps, paths and batches."""
