"""Problems that users add with `add_problem`, whose true loss is estimated by simulation.

We know such a problem only through the user's function, which draws one training set and runs a
learner on it. `runs` calls that function and caches its results. `problem` makes from them a
`Problem` that the pages treat like any other.
"""
