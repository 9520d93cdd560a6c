"""What may run: policy rules, trust, and accepting a change to either."""
