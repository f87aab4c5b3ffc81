"""The average-reward criterion: gain, bias and relative value iteration."""
