"""What a person does with a review: editing, deciding, undoing, and recovering a stuck run."""
