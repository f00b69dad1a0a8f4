"""What users store and bring: links and scenario files."""
