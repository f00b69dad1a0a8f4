"""Running the models that take seconds or minutes to train, without blocking the dashboard.

`reports` runs one training function in the current process, and yields its progress. `worker` does
that in a separate process. `queue` decides when each visitor's run gets a worker.
"""
