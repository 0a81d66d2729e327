import requests


class Visitor(requests.Session):
    """Somebody at a real server's pages."""

    def __init__(self, site):
        super().__init__()
        self.site, self.trust_env = site, False

    def open(self, path):
        return self.get(self.site.url + path)

    def submit(self, path, **values):
        self.open(path)
        return self.post(self.site.url + path, {"csrfmiddlewaretoken": self.cookies["csrftoken"], **values})

    @property
    def logged_in(self):
        return "/login/" not in self.open("/organizations/").url
