"""How the numbers get computed quickly: compilation, vector lanes, threads and reuse."""
