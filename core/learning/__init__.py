"""Guan & Lu's two learning algorithms, and their tasks."""
