"""How the server talks to its database where the ORM alone does not serve."""
