"""Algorithm 1: minimise a bound."""
