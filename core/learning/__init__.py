"""The two meta-learning algorithms of Guan & Lu (ICML 2022), written in NumPy.

Meta-learning uses n training tasks, of m samples each, to learn a prior over a network's weights
from which a new task is learned quickly. `classification` does so by minimising a generalization
bound, and `regression` by sampling priors from the distribution that minimises one. Both use
`optimisers`, and report through `progress`. `topics` turns their numbers into figures and text.
"""
