"""A GitHub for one repository, which holds its callers to the real one's rules."""

import re
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urlencode

from loopback import Reply, serve

REPOSITORY = "octo-org/shop"
JOB_TOKEN = "ghs_tokenOfTheJob"
PERSONAL_TOKEN = "ghp_tokenOfAPerson"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
OWNER = {"login": "owner", "type": "User"}
STRANGER = {"login": "stranger", "type": "User"}
WRITES_A_MINUTE = 80


@dataclass
class Pull:
    number: int
    branch: str
    base: str = "main"
    home: str = REPOSITORY
    state: str = "open"
    labels: list = field(default_factory=list)


class FakeGitHub:
    """`violations` lists each rule that a caller broke. `intercept(request, proceed)` can stand in for any call."""

    def __init__(self, origin, prefix=""):
        self.origin, self.prefix = origin, prefix
        self.tokens = {JOB_TOKEN: BOT, PERSONAL_TOKEN: OWNER}
        self.permissions = {"pull-requests": "write", "checks": "write"}
        self.pulls, self.resolved = {}, set()
        self.comments, self.review_comments, self.reviews, self.check_runs = [], [], [], []
        self.calls, self.violations, self.write_times = [], [], []
        self.clock, self.blocked_until, self.quota = 0, 0, 1000
        self.intercept = lambda request, proceed: proceed()
        self.ids = count(3_000_000_000)
        self.server = serve(self)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def sleep(self, seconds):
        self.clock += seconds

    def throttle(self, status, seconds, message, headers):
        self.blocked_until = self.clock + seconds
        raise Reply(status, message, headers)

    def answer(self, request):
        self.calls.append(request.operation)
        if self.clock < self.blocked_until:
            self.violations.append("called before the rate limit reset")
        return self.intercept(request, lambda: self.perform(request))

    def perform(self, request):
        self.require(not request.problems, "; ".join(request.problems))
        if request.token not in self.tokens:
            raise Reply(401, "Bad credentials")
        if request.operation != "graphql":
            self.admit(request)
        return getattr(self, re.sub("[/-]", "_", request.operation))(request)

    def admit(self, request):
        if f"{request.args['owner']}/{request.args['repo']}" != REPOSITORY:
            raise Reply(404, "Not Found")
        is_check, is_write = request.operation.startswith("checks/"), request.verb != "GET"
        granted = self.permissions.get("checks" if is_check else "pull-requests")
        if granted is None or (is_write and (granted != "write" or (is_check and request.token == PERSONAL_TOKEN))):
            raise Reply(403, "Resource not accessible by integration")
        if self.quota == 0 and self.clock < 3600:
            headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 3600}
            self.throttle(403, 3600 - self.clock, "API rate limit exceeded", headers)
        self.quota -= 1
        self.write_times += [self.clock] * is_write
        if sum(when > self.clock - 60 for when in self.write_times) > WRITES_A_MINUTE:
            self.throttle(403, 60, "You have exceeded a secondary rate limit", {})

    def require(self, condition, rule):
        if not condition:
            self.violations.append(rule)
            raise Reply(422, {"message": "Unprocessable Entity", "errors": [rule]})

    def page(self, request, items):
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], headers

    def find(self, items, id):
        for item in items:
            if item["id"] == int(id):
                return item
        raise Reply(404, "Not Found")

    def head(self, pull):
        return self.origin.git("rev-parse", f"refs/heads/{pull.branch}")

    def describe(self, pull):
        return {
            "number": pull.number,
            "state": pull.state,
            "labels": [{"name": name} for name in pull.labels],
            "head": {"ref": pull.branch, "sha": self.head(pull), "repo": {"full_name": pull.home}},
            "base": {"ref": pull.base, "repo": {"full_name": REPOSITORY}},
        }

    def add(self, items, user, body, number=1, **more):
        self.require(0 < len(body) <= 65_536, "body is empty or too long")
        id = next(self.ids)
        items.append({"id": id, "node_id": f"NODE{id}", "user": user, "body": body, "number": number, **more})
        return items[-1]

    def pulls_get(self, request):
        pull = self.pulls[int(request.args["pull_number"])]
        return 200, self.describe(pull) | {"review_comments": len(self.review_comments)}, {}

    def pulls_list(self, request):
        wanted = (request.query["state"], request.query["head"])
        found = [p for p in self.pulls.values() if (p.state, f"{p.home.split('/')[0]}:{p.branch}") == wanted]
        return self.page(request, list(map(self.describe, found)))

    def issues_list_labels_on_issue(self, request):
        return self.page(request, [{"name": name} for name in self.pulls[int(request.args["issue_number"])].labels])

    def issues_list_comments(self, request):
        return self.page(request, [c for c in self.comments if c["number"] == int(request.args["issue_number"])])

    def issues_create_comment(self, request):
        user, number = self.tokens[request.token], int(request.args["issue_number"])
        return 201, self.add(self.comments, user, request.body["body"], number), {}

    def issues_update_comment(self, request):
        comment = self.own(self.comments, request)
        self.require(0 < len(request.body["body"]) <= 65_536, "body is empty or too long")
        comment["body"] = request.body["body"]
        return 200, comment, {}

    def issues_delete_comment(self, request):
        self.comments.remove(self.own(self.comments, request))
        return 204, None, {}

    def pulls_delete_review_comment(self, request):
        self.review_comments.remove(self.own(self.review_comments, request))
        return 204, None, {}

    def own(self, items, request):
        comment = self.find(items, request.args["comment_id"])
        self.require(comment["user"] == self.tokens[request.token], "changed someone else's comment")
        return comment

    def pulls_list_review_comments(self, request):
        pull = self.pulls[int(request.args["pull_number"])]
        head = self.head(pull)
        outdated = {"line": None, "start_line": None}
        listed = [c if c.get("commit_id") == head else c | outdated for c in self.review_comments]
        return self.page(request, [comment for comment in listed if comment["number"] == pull.number])

    def pulls_create_review(self, request):
        pull, review = self.pulls[int(request.args["pull_number"])], request.body
        self.require(review.get("event") == "COMMENT", "a review without an event stays pending")
        self.require(review.get("commit_id") and review.get("body"), "a review needs a commit and a body")
        for comment in review["comments"]:
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            self.require(comment["side"] == comment.get("start_side", "RIGHT") == "RIGHT", "wrong side")
            self.require("start_line" not in comment or first < last, "start_line must precede line")
            hunks = self.hunks(pull, review["commit_id"], comment["path"])
            self.require(any(first in hunk and last in hunk for hunk in hunks), "Line could not be resolved")
        user = self.tokens[request.token]
        for comment in review["comments"]:
            self.add(self.review_comments, user, number=pull.number, commit_id=review["commit_id"], **comment)
        return 200, self.add(self.reviews, user, review["body"], pull.number), {}

    def hunks(self, pull, commit, path):
        diff = self.origin.git("--literal-pathspecs", "diff", "-U3", f"refs/heads/{pull.base}...{commit}", "--", path)
        found = re.findall(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", diff, re.MULTILINE)
        return [range(int(start), int(start) + int(length or 1)) for start, length in found]

    def checks_create(self, request):
        run = {"id": next(self.ids), "external_id": "", **request.body, "annotations": []}
        self.append_output(run, request.body["output"])
        self.check_runs.append(run)
        return 201, run, {}

    def checks_update(self, request):
        run = self.find(self.check_runs, request.args["check_run_id"])
        self.append_output(run, request.body["output"])
        return 200, run, {}

    def append_output(self, run, output):
        self.require("title" in output and len(output["summary"].encode()) <= 65_535, "no title, or too long a summary")
        for note in output.get("annotations", ()):
            self.require(1 <= note["start_line"] <= note["end_line"], "bad annotation lines")
            self.require(len(note["message"].encode()) <= 65_536 and len(note["title"]) <= 255, "annotation too long")
        run["annotations"] += output.get("annotations", [])
        run["output"] = output | {"annotations_count": len(run["annotations"])}

    def checks_list_for_ref(self, request):
        wanted = (request.args["ref"], request.query["check_name"])
        runs = [run for run in self.check_runs if (run["head_sha"], run["name"]) == wanted]
        return 200, {"total_count": len(runs), "check_runs": runs}, {}

    def graphql(self, request):
        if "viewer" in request.body["query"]:
            return 200, {"data": {"viewer": {"login": self.tokens[request.token]["login"]}}}, {}
        start = int(request.body["variables"]["after"] or 0)
        roots = [comment for comment in self.review_comments if "in_reply_to_id" not in comment]
        threads = {
            "pageInfo": {"hasNextPage": start + 100 < len(roots), "endCursor": str(start + 100)},
            "nodes": [
                {"isResolved": root["id"] in self.resolved, "comments": {"nodes": [{"id": root["node_id"]}]}}
                for root in roots[start : start + 100]
            ],
        }
        return 200, {"data": {"repository": {"pullRequest": {"reviewThreads": threads}}}}, {}
