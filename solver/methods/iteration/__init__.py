"""Value iteration, policy evaluation, and full and truncated policy iteration."""
