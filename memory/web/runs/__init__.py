"""The pages that show what each run was sent."""
