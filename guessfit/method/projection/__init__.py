"""Densities of several columns: margins, mixtures, back-projection and bends."""
