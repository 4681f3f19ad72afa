"""A repository on the fake GitHub with one open pull request, and a runner to run the action on it."""

import json
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from fake import JOB_TOKEN, REPOSITORY, Pull

OBVIOUS = "# Create the client\nclient = Client()\n"


def todos(*tasks):
    return "".join(f"# TODO: {task}\nvalue_{number} = compute({number})\n\n" for number, task in enumerate(tasks))


def many_todos(number):
    return todos(*(f"cache the lookup for tenant {each} once the store supports expiry" for each in range(number)))


def commands_in(log):
    """The workflow commands that the runner would act on, as (name, properties, message)."""
    found, resume = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        modern = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line)
        if resume:
            resume = None if modern and modern[1] == resume else resume
        elif modern and modern[1] == "stop-commands":
            resume = modern[3]
        elif modern:
            pairs = (pair.split("=", 1) for pair in modern[2].split(",") if pair)
            found.append((modern[1], {key: unquote(value) for key, value in pairs}, unquote(modern[3])))
        elif legacy := re.search(r"##\[([\w-]+)", line):
            found.append((legacy[1], {}, line))
    assert resume is None
    return found


@dataclass
class Outcome:
    status: int
    log: str
    outputs: dict
    job_summary: str
    calls: list

    @property
    def warnings(self):
        return [message for name, _, message in commands_in(self.log) if name == "warning"]

    @property
    def annotated(self):
        return [(each["file"], int(each["line"])) for _, each, _ in commands_in(self.log) if "file" in each]

    @property
    def report(self):
        return json.loads(Path(self.outputs["json"]).read_text(encoding="utf-8"))


class World:
    def __init__(self, github, folder, run_action):
        self.github, self.origin, self.folder, self.run_action = github, github.origin, folder, run_action
        self.first = self.origin.commit({"app.py": "import os\n"})
        self.origin.branch("feature")
        self.pull = github.pulls[1] = Pull(1, "feature")
        self.run_ids = count(100)

    def push(self, files, branch=None):
        self.origin.switch(branch or self.pull.branch)
        return self.origin.commit(files)

    def payload(self):
        pull = self.github.describe(self.pull)
        return {"action": "synchronize", "pull_request": pull | {"base": pull["base"] | {"sha": self.first}}}

    def checkout(self, branch):
        """One commit and no credentials, as actions/checkout leaves it."""
        return self.origin.clone(
            self.folder / f"checkout-{next(self.run_ids)}", "--depth=1", "--template=", "-b", branch
        )

    def environment(self, event="pull_request", payload=None, checkout=None, env=None, **inputs):
        run_id = next(self.run_ids)
        temp = self.folder / f"temp-{run_id}"
        temp.mkdir()
        (temp / "event.json").write_text(json.dumps(payload or self.payload()))
        return {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_WORKSPACE": str((checkout or self.checkout("main")).path),
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": self.github.url + self.github.prefix,
            "GITHUB_RUN_ID": str(run_id),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "RUNNER_TEMP": str(temp),
            **{f"INPUT_{name.upper()}": str(value) for name, value in ({"token": JOB_TOKEN} | inputs).items()},
            **(env or {}),
        }

    def run(self, *args, **inputs):
        return self.run_with(self.environment(*args, **inputs))

    def run_with(self, environment):
        before = len(self.github.calls)
        status, log = self.run_action(environment)
        output, summary = (Path(environment[name]) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"))
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines()) if output.exists() else {}
        job_summary = summary.read_text(encoding="utf-8") if summary.exists() else ""
        return Outcome(status, log, outputs, job_summary, self.github.calls[before:])

    @property
    def summary(self):
        (comment,) = self.github.comments
        return comment["body"]

    @property
    def threads(self):
        return [(each["path"], each["line"]) for each in self.github.review_comments if "in_reply_to_id" not in each]

    @property
    def annotated(self):
        return [(each["path"], each["start_line"]) for each in self.github.check_runs[-1]["annotations"]]
