"""The product's own settings, on throw-away data. `DATABASE_URL` runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="carryover-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("CARRYOVER_")]:
    del os.environ[_name]
os.environ["CARRYOVER_DATA_DIR"] = _data_dir
# So that no test can make the server fetch from a real client's host.
os.environ["CARRYOVER_OAUTH_CLIENT_HOSTS"] = ""

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Every test client loads the middleware anew, and WhiteNoise would list all the static files each time.
WHITENOISE_AUTOREFRESH = True

DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that the live server's threads each get their own connection.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_data_dir, "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
