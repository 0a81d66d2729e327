"""What an agent is sent, and the receipts that show it afterwards."""
