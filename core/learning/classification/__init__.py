"""Guan & Lu's Algorithm 1, which learns a prior for digit classifiers by minimising a bound.

Read the modules in this order: `tasks` draws the data, `network` holds the model, `meta_training`
learns the prior, `adaptation` learns a new task from it, and `certificates` and `scoring` bound and
measure the error. `maml` is a baseline. `topics/classification/experiment.py` runs them all.
"""
