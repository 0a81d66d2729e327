"""A loopback relay in front of PostgreSQL. Frozen, it accepts connections and passes nothing on."""

import contextlib
import select
import socket
import socketserver
import threading


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.port, self.target_port = self.server_address[1], target_port
        self.flowing = threading.Event()
        self.flowing.set()
        # Bytes that freeze the relay just before they would reach the database.
        self.freeze_at = None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def thaw(self):
        self.freeze_at = None
        self.flowing.set()

    def __exit__(self, *_):
        self.thaw()
        self.shutdown()
        self.server_close()


class Forwarder(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", relay.target_port)) as far:
            other_end = {self.request: far, far: self.request}
            while True:
                source = select.select(list(other_end), [], [])[0][0]
                data = source.recv(65536)
                if relay.freeze_at and relay.freeze_at in data:
                    relay.flowing.clear()
                relay.flowing.wait()
                if not data:
                    return
                other_end[source].sendall(data)
