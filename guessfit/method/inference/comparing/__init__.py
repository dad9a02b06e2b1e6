"""Comparing a sample with a distribution, or with a second sample."""
