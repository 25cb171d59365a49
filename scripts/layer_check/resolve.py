"""Finds the module that defines what a path names, through any chain of imports and re-exports."""

from dataclasses import dataclass

from .modules import Module, RustPath


@dataclass(frozen=True)
class Target:
    """A module, or an item that is defined in it."""

    module: Module
    is_item: bool


# The lookups under way. Glob imports may form a loop, so a lookup must not start itself again.
Pending = frozenset[tuple[Module, str]]


def resolve(module: Module, path: RustPath, pending: Pending = frozenset()) -> Target | None:
    """Follows `path` as written in `module`. Returns None if it leads outside the crate."""
    here = module
    for position, name in enumerate(path):
        if name in ("crate", "$crate"):
            here = here.lineage()[0]
        elif name == "super":
            here = here.parent or here
        elif name not in ("self", "*"):
            found = look_up(here, name, pending)
            # A first name that isn't found is from the prelude or from another crate.
            if found is None and position > 0:
                found = find_macro_argument(here, name, pending)
            if found is None or found.is_item:
                return found
            here = found.module
    return Target(here, is_item=False)


def look_up(module: Module, name: str, pending: Pending) -> Target | None:
    """What `name` means in `module`. As in Rust, a glob import comes last."""
    if (module, name) in pending:
        return None
    pending = pending | {(module, name)}

    if name in module.children:
        return Target(module.children[name], is_item=False)
    if name in module.items:
        return Target(module, is_item=True)
    for mention in module.imports:
        if mention.binds == name:
            return resolve(module, mention.path, pending)
    if module.parent is None:
        for other in module.walk():
            if name in other.exported_macros:
                return Target(other, is_item=True)
    for mention in module.imports:
        if mention.binds == "*":
            source = resolve(module, mention.path, pending)
            if source and not source.is_item:
                if found := look_up(source.module, name, pending):
                    return found
    return None


def find_macro_argument(module: Module, name: str, pending: Pending) -> Target | None:
    """Looks for a macro call that may define `name`, in `module` and behind its glob re-exports."""
    if (module, name) in pending:
        return None
    sources = [module]
    for source in sources:
        if name in source.macro_arguments:
            return Target(source, is_item=True)
        for mention in source.imports:
            if mention.binds == "*" and mention.is_reexport:
                target = resolve(source, mention.path, pending | {(module, name)})
                if target and target.module not in sources:
                    sources.append(target.module)
    return None


def resolve_or_nearest(module: Module, path: RustPath) -> Target | None:
    """As `resolve`, but an item whose definition can't be seen counts as its module's own.

    A macro may define an item under a name that appears nowhere else in the source.
    """
    found = resolve(module, path)
    if found or len(path) == 1:
        return found
    nearest = resolve_or_nearest(module, path[:-1])
    if nearest is None or nearest.is_item:
        return nearest
    if may_come_from_outside(nearest.module, path[-1]):
        return None
    return Target(nearest.module, is_item=True)


def may_come_from_outside(module: Module, name: str) -> bool:
    for mention in module.imports:
        if mention.binds in (name, "*") and resolve(module, mention.path[:1]) is None:
            return True
    return False
