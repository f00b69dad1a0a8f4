"""Dependence graphs between tasks, and their fractional chromatic number."""
