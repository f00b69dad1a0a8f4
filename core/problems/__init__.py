"""Learning problems whose true loss is known, so that the bounds can be drawn against it.

`problem` declares what each one must answer. `bernoulli` (predicting a coin) and `rules` (finding a
rule) answer exactly, and `simulated` answers for a user's problem by drawing training sets.
`yardsticks` has the lines for comparison that are no bounds.
"""
