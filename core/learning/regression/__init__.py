"""Algorithm 2: GOHP with SVGD."""
