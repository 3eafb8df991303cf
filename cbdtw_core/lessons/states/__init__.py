"""The lesson on mixtures and hidden states."""
