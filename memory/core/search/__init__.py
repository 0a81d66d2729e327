"""Search by words and, with a model, by meaning. The model never fails or holds up a write."""
