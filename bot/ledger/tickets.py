"""Finds the ticket that a comment cites."""

import re

_STANDARDS = (
    "UTF|UCS|ISO|IEC|IEEE|SHA|MD|AES|RSA|CRC|RFC|PEP|CVE|CWE|GPT|HTTP|TLS|SSL|ECMA|ES|BASE|LATIN|CP|GPL|BSD|COVID|UTC"
    "|GMT|ARM|X86|INT|FP|MPEG|PKCS|FIPS|LEN|MAX|SIZE"
)
_TICKET = re.compile(
    r"https?://[^\s)>]{1,300}?(?:/(?:issues?|pulls?|bugs?|tickets?|merge_requests|work_items|_workitems/edit)/(?:\d+)"
    r"|/(?:browse|issue)/[A-Z][A-Z\d]+-\d+|show_bug\.cgi\?id=\d+)"
    r"|(?<![\w&/#.-])(?:[\w.-]{1,100}/[\w.-]{1,100})?#[1-9]\d{0,6}(?![\w-])"
    rf"|(?<![\w/-])(?!(?:{_STANDARDS})-)(?:[A-Z][A-Z\d]{{1,9}}|gh)-[1-9]\d{{0,6}}(?![\w-]|\.\d)"
)
_NOT_A_TICKET_BEFORE = re.compile(r"(?i)\b(?:colou?r|step|rule|item|case|option|line|row|column|argument|arg):? ?$")
_RANK = re.compile(r"(?i)#[1-9] (?:priority|cause|reason|rule|choice|problem|source|complaint|goal)\b")


def ticket_in(text: str) -> str | None:
    for found in _TICKET.finditer(text):
        before = text[max(0, found.start() - 12) : found.start()]
        if not _NOT_A_TICKET_BEFORE.search(before) and not _RANK.match(text, found.start()):
            return found[0]
    return None
