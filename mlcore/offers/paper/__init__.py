"""The experiment of Cadeddu et al. Its inputs follow from the outcome, so it advises no one."""
