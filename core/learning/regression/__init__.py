"""Guan & Lu's Algorithm 2, which learns several priors for small regression networks.

Read the modules in this order: `tasks` has the data types, `sources` simulates tasks or takes them
from a user's table, `network` holds the model, and `gohp` learns the priors and then a new task.
`maml` is a baseline, and `experiment` runs and scores them all.
"""
