import pytest

from tests.client.commands.running import failed, ok, run


def briefing(url, proxy, no_proxy=""):
    return run(
        "briefing",
        "--project",
        "shop",
        url=url,
        key="cok_a",
        https_proxy=proxy,
        http_proxy=proxy,
        no_proxy=no_proxy,
    )


def test_https_asks_the_proxy_for_a_tunnel_without_the_key(stub):
    host = stub.url.removeprefix("http://")
    assert "407" in failed(briefing(f"https://{host}", f"http://me:p%40ss@{host}"))
    assert stub.tunnels == [(host, "Basic bWU6cEBzcw==", None)]


def test_no_proxy_and_plain_http_go_direct(stub):
    assert "Briefing" in ok(briefing(stub.url, "socks5://unusable"))
    assert "Cannot reach" in failed(briefing(stub.url.replace("http", "https"), stub.url, "127.0.0.1"))
    assert stub.tunnels == []


@pytest.mark.parametrize("proxy", ["socks5://me:secret@a", "http://a:port", "http://", "http://a..b"])
def test_an_unusable_proxy_is_named_but_not_repeated(stub, proxy):
    line = failed(briefing(stub.url.replace("http", "https"), proxy))
    assert "HTTPS_PROXY must" in line
    assert "secret" not in line
