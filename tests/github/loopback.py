"""The HTTP side of the fake GitHub: routing and validation by the OpenAPI description, and git."""

import json
import os
import re
import subprocess
from base64 import b64decode
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from jsonschema import Draft4Validator

PATHS = json.loads((Path(__file__).parent / "specs/openapi.json").read_text())["paths"]
ROUTES = [
    (verb.upper(), re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path), operation)
    for path, verbs in PATHS.items()
    for verb, operation in verbs.items()
]


class Reply(Exception):
    """Raised to answer with an error."""

    def __init__(self, status, body, headers=None):
        self.status, self.headers = status, headers or {}
        self.body = {"message": body} if isinstance(body, str) else body


class HangUp(Exception):
    """Raised to close the connection without an answer."""


@dataclass
class Request:
    verb: str
    path: str
    query: dict
    body: dict | None
    token: str
    operation: str = "unknown"
    args: dict = field(default_factory=dict)
    problems: list = field(default_factory=list)


def parse(verb, url, headers, data, prefix):
    parts = urlsplit(url)
    token = headers.get("Authorization", "").partition(" ")[2]
    request = Request(verb, parts.path, dict(parse_qsl(parts.query)), json.loads(data or "null"), token)
    if (verb, parts.path) == ("POST", prefix.removesuffix("/v3") + "/graphql"):
        request.operation = "graphql"
        return request
    for route_verb, pattern, operation in ROUTES:
        if route_verb == verb and (found := re.fullmatch(re.escape(prefix) + pattern, parts.path)):
            request.operation, request.args = operation["operationId"], found.groupdict()
            request.problems = list(spec_problems(operation, request))
            return request
    request.problems = [f"no such operation: {verb} {parts.path}"]
    return request


def spec_problems(operation, request):
    schemas = {parameter["name"]: parameter["schema"] for parameter in operation["parameters"]}
    for name, value in (request.args | request.query).items():
        if name not in schemas:
            yield f"unknown parameter {name}"
            continue
        typed = int(value) if schemas[name]["type"] == "integer" and value.isdigit() else value
        yield from (error.message for error in Draft4Validator(schemas[name]).iter_errors(typed))
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        yield from (error.message[-200:] for error in Draft4Validator(schema).iter_errors(request.body))
        yield from (f"unknown field {name}" for name in request.body or () if name not in schema["properties"])


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        github = self.server.github
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if ".git/" in self.path:
            return self.serve_git(github, data)
        try:
            status, body, headers = github.answer(parse(self.command, self.path, self.headers, data, github.prefix))
        except Reply as reply:
            status, body, headers = reply.status, reply.body, reply.headers
        except HangUp:
            return None
        payload = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self.send(status, headers, payload)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def serve_git(self, github, data):
        """A private repository over git's smart HTTP."""
        sent = [b64decode(each.split()[1]).decode() for each in self.headers.get_all("Authorization", [])]
        if len(sent) != 1 or sent[0].partition(":")[2] not in github.tokens:
            return self.send(401, {"WWW-Authenticate": "Basic"}, b"")
        url = urlsplit(self.path)
        cgi = {
            "GIT_PROJECT_ROOT": str(github.origin.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": url.path.partition(".git")[2],
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], input=data, capture_output=True, env=os.environ | cgi)
        head, _, payload = done.stdout.partition(b"\r\n\r\n")
        return self.send(200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")), payload)

    def send(self, status, headers, payload):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(payload)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


def serve(github):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.github = github
    Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
    return server
