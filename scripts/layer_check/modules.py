"""Reads a crate's tree of modules, with the names that each defines and the paths that it uses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .tokens import Token, split_at_commas, text_at, tokenize

# The word after one of these is the name of a new item.
ITEM_KEYWORDS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}
# The paths inside these macros belong to the code that a procedural macro generates.
QUOTING_MACROS = {"quote", "quote_spanned", "parse_quote", "parse_quote_spanned"}

RustPath = tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    """A path in the code. That of a glob import ends with `*`."""

    path: RustPath
    line: int
    # For a `use`, the name that it brings into scope.
    binds: str | None = None
    is_reexport: bool = False


@dataclass(eq=False)
class Module:
    name: str
    parent: "Module | None"
    file: Path
    # Where the files of its child modules are.
    folder: Path
    children: dict[str, "Module"] = field(default_factory=dict)
    items: set[str] = field(default_factory=set)
    # The words given to macros that are called outside functions. They may be items' names too.
    macro_arguments: set[str] = field(default_factory=set)
    exported_macros: set[str] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)
    # Those of the mentions that are a `use`.
    imports: list[Mention] = field(default_factory=list)
    # Each `name.0` or `name().0`, as the name and its line.
    first_fields: list[tuple[str, int]] = field(default_factory=list)

    def lineage(self) -> list["Module"]:
        """The crate's root, each module below it that holds this one, and this one."""
        return (self.parent.lineage() if self.parent else []) + [self]

    def walk(self) -> Iterator["Module"]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def full_name(self) -> str:
        return "::".join(module.name for module in self.lineage())


def read_crate(folder: Path) -> Module:
    """Follows `mod` declarations from `lib.rs`, so a file that only tests declare is never read."""
    root = Module("crate", None, folder / "src/lib.rs", folder / "src")
    Reader(root, read_tokens(root.file), is_top_level=True).read()
    return root


def read_tokens(file: Path) -> list[Token]:
    return tokenize(file.read_text(encoding="utf-8"))


class Reader:
    """Reads one list of tokens: a module's top level, or what lies between two brackets in it."""

    def __init__(self, module: Module, tokens: list[Token], is_top_level: bool) -> None:
        self.module = module
        self.tokens = tokens
        self.is_top_level = is_top_level
        self.index = 0

    def peek(self, offset: int = 0) -> str:
        return text_at(self.tokens, self.index + offset)

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def read(self) -> None:
        is_public = False
        while self.peek():
            if self.peek() == "pub":
                self.skip_visibility()
                is_public = True
                continue
            if self.peek() == "#" and self.peek(1) == "[":
                self.read_attribute()
            elif self.peek() == "use" and self.peek(1) != "<":
                self.read_use(is_public)
            elif self.peek() == "mod" and self.peek(2) in (";", "{"):
                self.read_module()
            elif self.peek(1) == "!" and self.peek() in QUOTING_MACROS:
                self.index += 3
            elif self.tokens[self.index].is_name():
                self.note_definition()
                self.note_first_field()
                self.read_path()
            else:
                self.read_inner(self.take())
            is_public = False

    def read_inner(self, token: Token) -> None:
        Reader(self.module, token.inner, is_top_level=False).read()

    def skip_visibility(self) -> None:
        self.take()
        if self.peek() == "(":
            first_word = text_at(self.tokens[self.index].inner, 0)
            length = len(self.tokens[self.index].inner)
            if first_word == "in" or (length == 1 and first_word in ("crate", "super", "self")):
                self.take()

    def read_attribute(self) -> None:
        self.take()
        attribute = self.take()
        name = text_at(attribute.inner, 0)
        if name == "cfg" and needs_test(attribute.inner[1].inner):
            self.skip_item()
        elif name == "path":
            raise SystemExit(f"{self.module.file}:{attribute.line}: #[path] can't be followed")
        elif name == "macro_export":
            words = [token.text for token in self.tokens[self.index :]]
            self.module.exported_macros.add(words[words.index("macro_rules") + 2])
        else:
            self.read_inner(attribute)

    def skip_item(self) -> None:
        """Inside brackets, the item may also be a field or a variant, which ends at a comma."""
        endings = (";", "{") if self.is_top_level else (";", "{", ",")
        while self.peek() and self.take().text not in endings:
            pass

    def read_use(self, is_public: bool) -> None:
        self.take()
        tree = []
        while self.peek() not in (";", ""):
            tree.append(self.take())
        imports = list(flatten_use((), tree, is_public))
        self.module.imports.extend(imports)
        self.module.mentions.extend(imports)

    def read_module(self) -> None:
        self.take()
        name = self.take().text
        body = self.take()
        folder = self.module.folder / name
        if body.text == "{":
            file = self.module.file
            tokens = body.inner
        else:
            file = folder.with_suffix(".rs")
            if not file.exists():
                file = folder / "mod.rs"
            tokens = read_tokens(file)
        # One name may be declared twice, under different `cfg`s.
        child = self.module.children.setdefault(name, Module(name, self.module, file, folder))
        Reader(child, tokens, is_top_level=True).read()

    def note_definition(self) -> None:
        if not self.is_top_level:
            return
        if self.peek() in ITEM_KEYWORDS and self.peek(-1) not in ("'", "*"):
            self.module.items.add(self.peek(1))
        elif self.peek() == "macro_rules":
            self.module.items.add(self.peek(2))
        elif self.peek(1) == "!" and self.peek(2) in ("(", "[", "{"):
            self.module.macro_arguments.update(names_in(self.tokens[self.index + 2]))

    def note_first_field(self) -> None:
        dot = 2 if self.peek(1) == "(" else 1
        if self.peek(dot) == "." and self.peek(dot + 1) == "0":
            self.module.first_fields.append((self.peek(), self.tokens[self.index].line))

    def read_path(self) -> None:
        # `::name` is another crate, `<T>::name` belongs to a type, and `.name` to a value.
        is_member = self.peek(-1) == "." and self.peek(-2) != "."
        is_ours = not is_member and self.peek(-1) not in ("::", "fn")
        first = self.take()
        path = [first.text]
        while self.peek() == "::" and self.peek(1).isidentifier():
            self.take()
            path.append(self.take().text)
        # A lone word may come from a glob import or a re-export. One in lower case is more likely
        # a variable, unless it is called.
        is_call = self.peek() in ("(", "!")
        if is_ours and (len(path) > 1 or first.text[0].isupper() or is_call):
            self.module.mentions.append(Mention(tuple(path), first.line))


def needs_test(condition: list[Token]) -> bool:
    """Whether the condition of a `cfg` holds only in a test build."""
    first_word = text_at(condition, 0)
    if first_word == "all":
        return any(needs_test(part) for part in split_at_commas(condition[1].inner))
    return first_word == "test"


def names_in(group: Token) -> Iterator[str]:
    for token in group.inner:
        if token.is_name():
            yield token.text
        yield from names_in(token)


def flatten_use(prefix: RustPath, tree: list[Token], is_public: bool) -> Iterator[Mention]:
    """Turns `a::{b, c as d}` into one mention for `a::b` and one for `a::c`."""
    if not tree or (not prefix and tree[0].text == "::"):
        return
    alias = None
    if text_at(tree, len(tree) - 2) == "as":
        alias = tree[-1].text
        tree = tree[:-2]
    path = prefix + tuple(token.text for token in tree if token.text not in ("::", "{"))
    if tree[-1].text == "{":
        for branch in split_at_commas(tree[-1].inner):
            yield from flatten_use(path, branch, is_public)
        return
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    yield Mention(path, tree[-1].line, binds=alias or path[-1], is_reexport=is_public)
