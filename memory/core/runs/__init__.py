"""Runs and their receipts: the record of what each agent was sent."""
