"""Splits Rust source into tokens, and nests those that lie between brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

PATTERN = re.compile(
    r"""
      (?P<skipped> \s+ | //[^\n]* )
    | (?P<comment> /\* )
    | (?P<literal>
          [bc]?r(?P<hashes>\#*)" .*? "(?P=hashes)
        | [bc]?" (?:\\.|[^"\\])* "
        | b?' (?:\\.[^']*|[^'\\]) '
      )
    | (?P<other> \$?(?:r\#)?\w+ | :: | . )
    """,
    re.VERBOSE | re.DOTALL,
)
COMMENT_EDGE = re.compile(r"/\*|\*/")
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")

# The text of every string or character literal, so that nothing inside one is taken for code.
LITERAL = '""'


@dataclass
class Token:
    """A word, a literal or a sign. An opening bracket also holds all up to its closing one."""

    text: str
    line: int
    inner: list["Token"] = field(default_factory=list)

    def is_name(self) -> bool:
        return self.text.removeprefix("$").isidentifier()


def tokenize(source: str) -> list[Token]:
    open_groups: list[list[Token]] = [[]]
    for token in flat_tokens(source):
        if token.text in CLOSING:
            open_groups.pop()
            continue
        open_groups[-1].append(token)
        if token.text in OPENING:
            open_groups.append(token.inner)
    return open_groups[0]


def text_at(tokens: list[Token], index: int) -> str:
    """The token's text, or an empty string if the index is outside the list."""
    return tokens[index].text if 0 <= index < len(tokens) else ""


def split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def flat_tokens(source: str) -> Iterator[Token]:
    start = 0
    line = 1
    while match := PATTERN.match(source, start):
        end = match.end()
        if match["comment"]:
            end = end_of_comment(source, start)
        elif match["literal"]:
            yield Token(LITERAL, line)
        elif match["other"]:
            yield Token(match["other"].removeprefix("r#"), line)
        line += source.count("\n", start, end)
        start = end


def end_of_comment(source: str, start: int) -> int:
    """Rust's block comments nest."""
    depth = 0
    for edge in COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(source)
