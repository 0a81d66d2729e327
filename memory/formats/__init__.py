"""Readers and writers of file formats. They do not use Django, so the client can import them too."""
