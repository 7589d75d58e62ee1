"""A phone without a browser: it makes the page's calls, and keeps every byte that it is sent."""

import http.client
import json
import secrets
import ssl
from typing import NamedTuple
from urllib.parse import urlsplit

TIMEOUT_S = 30


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def tapped_through():
    """Accepts any certificate, as a guest does."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class PhoneClient:
    def __init__(self, url, token=None):
        parts = urlsplit(url)
        assert parts.hostname in ("127.0.0.1", "::1"), "tests stay on loopback"
        self.url, self.secret, self.origin = url, parts.fragment, f"https://{parts.netloc}"
        self.address = (parts.hostname, parts.port)
        self.token = token or secrets.token_hex(16)
        self.received = []
        self._connection = http.client.HTTPSConnection(*self.address, timeout=TIMEOUT_S, context=tapped_through())

    def close(self):
        self._connection.close()

    def request(self, path, body=None, headers=()):
        """A body makes it a POST. A header given as None is left out."""
        headers = {"Authorization": f"Bearer {self.token}", "Origin": self.origin, **dict(headers)}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {name: value for name, value in headers.items() if value is not None}
        try:
            self._connection.request("GET" if body is None else "POST", path, data, headers)
            response = self._connection.getresponse()
        except (ConnectionError, ssl.SSLEOFError):  # Like a browser, when a kept connection has been closed.
            self._connection.close()
            self._connection.request("GET" if body is None else "POST", path, data, headers)
            response = self._connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        self.received.append(answer.body)
        return answer

    def join(self, name):
        return self.request("/api/join", {"secret": self.secret, "name": name})

    def ask(self, seat):
        return self.request("/api/ask", {"secret": self.secret, "seat": seat})

    def poll(self, after=""):
        return self.request(f"/api/state?after={after}")

    @property
    def state(self):
        return self.poll().json["state"]

    @property
    def view(self):
        return self.state["view"]

    def until(self, condition):
        """The first state that meets it."""
        tag = ""
        while True:
            answer = self.poll(tag)
            assert answer.status == 200, f"the state stayed {self.state}"
            tag, state = answer.json["tag"], answer.json["state"]
            if condition(state):
                return state

    def message(self, command, state=None, **more):
        state = state or self.state
        step, game = state["view"]["step"], state["game"]
        return {"id": secrets.token_hex(8), "game": game, "step": step, "command": command, **more}

    def send(self, command, **more):
        return self.request("/api/command", self.message(command, **more))

    def choices(self, do):
        return [choice["command"] for choice in self.view["choices"] if choice["command"]["do"] == do]

    def do(self, do, **fields):
        """Wait until that is offered, and take the first such choice."""

        def offered(state):
            commands = (choice["command"] for choice in state.get("view", {}).get("choices", ()))
            return [each for each in commands if each == each | {"do": do, **fields}]

        state = self.until(offered)
        answer = self.send(offered(state)[0], state=state)
        assert answer.status == 200, answer.body
        return offered(state)[0]
