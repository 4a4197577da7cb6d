"""How work runs: compilation, threads, progress, memory and safe writes."""
