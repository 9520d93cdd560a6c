"""The learnings screen: proposed answers and rules, with their evidence."""
