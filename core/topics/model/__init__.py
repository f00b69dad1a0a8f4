"""What a topic and a view are."""
