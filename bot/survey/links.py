"""Links to lines, on the site that a remote's URL points at."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

# All up to the last @ goes, since a password may hold any character. So does a query, which may hold a token.
_REMOTE = re.compile(
    r"(?:(?P<scheme>[\w+]+)://)?+(?:.*@)?+(?P<host>\w[\w.-]*)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>[^?#]+?)(?:\.git)?/*(?:[?#].*)?",
    re.ASCII | re.DOTALL,
)
_GITHUB = "{url}/blob/{commit}/{path}{source}#L{line}"
_GITEA = "{url}/src/commit/{commit}/{path}#L{line}"
_LAYOUTS = {
    "gitlab": "{url}/-/blob/{commit}/{path}{source}#L{line}",
    "bitbucket.org": "{url}/src/{commit}/{path}#lines-{line}",
    "codeberg.org": _GITEA,
    "gitea": _GITEA,
    "forgejo": _GITEA,
}
_OTHER_LAYOUTS = ("dev.azure.com", "visualstudio.com", "amazonaws.com", "googlesource.com", "sr.ht", "bitbucket")


class Site(NamedTuple):
    url: str
    project: str
    layout: str

    def link(self, commit: str, path: str, line: int) -> str:
        # These are shown rendered, with no lines to point at, unless asked otherwise.
        source = "?plain=1" if path.endswith((".ipynb", ".md")) else ""
        quoted = quote(path, errors="surrogateescape")
        return self.layout.format(url=self.url, commit=commit, path=quoted, source=source, line=line)


def site_of(remote: str) -> Site | None:
    """None for a local path, an SSH alias, or a site whose links are known to have another form."""
    found = _REMOTE.fullmatch(remote)
    if not found or found["scheme"] not in (None, "http", "https", "ssh", "git", "git+ssh"):
        return None
    host, project = found["host"].lower(), unquote(found["path"])
    if found["scheme"] in ("http", "https"):
        server = f"{found['scheme']}://{host}{found['port'] or ''}"
    elif "." in host and not remote.startswith(("/", ".")):
        server = "https://" + re.sub(r"^(?:alt)?ssh\.", "", host)
    else:
        return None
    layout = next((layout for name, layout in _LAYOUTS.items() if name in host), None)
    if layout is None and any(name in host for name in _OTHER_LAYOUTS):
        return None
    return Site(f"{server}/{quote(project, errors='surrogateescape')}", project, layout or _GITHUB)
