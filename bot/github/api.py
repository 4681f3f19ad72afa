"""GitHub's API, with the one policy for what to do when it fails."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from time import monotonic, sleep, time
from typing import Any, TypeVar

from github import Auth, Github, GithubException
from requests import RequestException

from fessup.bot import __version__
from fessup.bot.github import runner
from fessup.bot.github.job import Job

T = TypeVar("T")

API_VERSION = "2022-11-28"
ACTIONS_BOT = "github-actions[bot]"
MAX_BODY_BYTES = 65_535
PAGE_SIZE = 100
TIMEOUT_SECONDS = 15
ATTEMPTS = 3
RATE_LIMIT_SECONDS = 60
PATIENCE_SECONDS = 75
"""The time that one run may lose to failures before it stops trying again."""


class Api:
    def __init__(self, job: Job) -> None:
        # PyGithub's own retry repeats a POST that may have worked, and its pauses are meant for bulk writing.
        self._requester = Github(
            auth=Auth.Token(job.token),
            base_url=job.api_url,
            user_agent=f"fessup/{__version__}",
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self.repository = job.repository
        self.may_be_read_only = False
        self._is_app = job.token.startswith("ghs_")
        self._login: str | None = None
        self._is_read_only = False
        self._patience: float = PATIENCE_SECONDS
        self._rate_limit_wait = 0.0

    def call(self, verb: str, path: str, body: Mapping[str, Any] | None = None, **query: object) -> Any:
        return self._requester.requestJsonAndCheck(verb, f"/repos/{self.repository}/{path}", query, input=body)[1]

    def pages(self, path: str, **query: object) -> Iterator[Any]:
        for page in count(1):
            headers, items = self._requester.requestJsonAndCheck(
                "GET", f"/repos/{self.repository}/{path}", {**query, "per_page": PAGE_SIZE, "page": page}
            )
            yield from items
            if 'rel="next"' not in headers.get("link", ""):
                return

    def graphql(self, query: str, **variables: object) -> Any:
        return self._requester.graphql_query(query, variables)[1]["data"]

    def delete(self, path: str) -> bool:
        """Deleting what is already gone is a success."""
        try:
            self.call("DELETE", path)
        except GithubException as error:
            if error.status != 404:
                raise
        return True

    def wrote(self, comment: Mapping[str, Any]) -> bool:
        """Whether a comment is this token's own. Anyone can paste our marker, so the marker alone proves nothing."""
        author = (comment["user"] or {}).get("login")
        if author == ACTIONS_BOT and self._is_app:
            return True
        self._login = self._login or self.graphql("query { viewer { login } }")["viewer"]["login"]
        return bool(author == self._login)

    def attempt(self, task: str, permission: str, step: Callable[[bool], T]) -> T | None:
        """Runs a step, or warns and returns None.

        The step is told when it is being repeated. It must then look before it writes, because a write whose
        reply was lost may have worked.
        """
        if self._is_read_only:
            return None
        for tries in range(1, ATTEMPTS + 1):
            if self._rate_limit_wait > max(self._patience, 0):
                runner.warn(f"Could not {task}: GitHub's rate limit has not reset. Run the job again later.")
                return None
            self._wait(self._rate_limit_wait)
            started = monotonic()
            try:
                return step(tries > 1)
            # The built-in errors are what a reply that is not GitHub's, such as a proxy's page, turns into.
            except (GithubException, RequestException, RuntimeError, LookupError, TypeError, ValueError) as error:
                self._patience -= monotonic() - started
                if not self._recover(error, task, permission, tries):
                    break
        return None

    def _recover(self, error: Exception, task: str, permission: str, tries: int) -> bool:
        """Reports a failure, and says whether to try again."""
        status = error.status if isinstance(error, GithubException) else None
        self._rate_limit_wait = _rate_limit_wait(error) if isinstance(error, GithubException) else 0
        is_passing = self._rate_limit_wait > 0 or status is None or status >= 500
        is_refusal = not is_passing and (status in (403, 404) or "FORBIDDEN" in str(error))
        if is_refusal and self.may_be_read_only:
            self._is_read_only = True
            runner.say("The token is read-only, as expected for forks and Dependabot. See the job summary.")
            return False
        cause = "GitHub's rate limit was reached" if self._rate_limit_wait else _cause(error)
        if is_passing and tries < ATTEMPTS and (self._rate_limit_wait or tries) <= self._patience:
            runner.warn(f"Trying again to {task}: {cause}.")
            if not self._rate_limit_wait:
                self._wait(tries)
            return True
        runner.warn(f"Could not {task}: {cause}. {self._fix(status, permission if is_refusal else None)}")
        return False

    def _fix(self, status: int | None, missing: str | None) -> str:
        if missing is None:
            return "Check the token input." if status == 401 else "Run the job again later."
        if self._is_app:
            return f"Give the job the permission `{missing}`."
        return f"The token needs the permission `{missing}`. A personal token can never create a check run."

    def _wait(self, seconds: float) -> None:
        if seconds:
            sleep(seconds)
            self._patience -= seconds
            self._rate_limit_wait = 0


def _rate_limit_wait(error: GithubException) -> float:
    """The seconds that GitHub wants us to wait, or 0 if the error is not a rate limit."""
    headers, said = error.headers or {}, str(error.data).lower()
    if headers.get("retry-after", "").isdecimal():
        return max(int(headers["retry-after"]), 1)
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(int(headers["x-ratelimit-reset"]) - time(), 1)
    return RATE_LIMIT_SECONDS if error.status == 429 or "rate limit" in said or "'abuse'" in said else 0


def _cause(error: Exception) -> str:
    if isinstance(error, RequestException):
        return f"the connection to GitHub failed ({type(error).__name__})"
    if not isinstance(error, GithubException):
        return "GitHub's reply made no sense"
    data = error.data if isinstance(error.data, dict) else {}
    details = " ".join(str(data[key]) for key in ("message", "errors") if key in data)
    return f"GitHub answered {error.status} {details[:300]}".rstrip(". ")
