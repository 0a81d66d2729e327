"""The only code that writes memory's models. Public functions take the actor first and check its access."""
