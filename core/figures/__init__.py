"""Plain descriptions of figures, and a renderer for each output."""
