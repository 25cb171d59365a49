"""The rules: no cycle among the parts of any module, and no reaching into the context.

The parts of a module are its child modules, each with all that lies below it, and the module's own
items. A part depends on another if its code names something that the other defines. A `mod x;` or
a re-export names nothing. An inline module counts as part of its file.
"""

from collections import defaultdict, deque
from pathlib import Path

from .modules import Mention, Module, read_crate
from .resolve import resolve_or_nearest

CONTEXT_NAMES = ("ctx", "context")
CRATE_WITH_CONTEXT = "focal-runtime"

# For each part, the parts that it depends on, and the first place where it does.
Graph = dict[Module, dict[Module, str]]


def check_crate(folder: Path) -> list[str]:
    root = read_crate(folder)
    problems = []
    for owner, graph in graphs(root).items():
        for cycle in cycles(graph):
            problems.append(describe_cycle(folder, owner, graph, cycle))
    if folder.resolve().name == CRATE_WITH_CONTEXT:
        problems.extend(context_fields(root))
    return problems


def graphs(root: Module) -> dict[Module, Graph]:
    """The graph of each module's parts. In it, the module itself stands for its own items."""
    found: dict[Module, Graph] = defaultdict(lambda: defaultdict(dict))
    for module in root.walk():
        for mention in module.mentions:
            target = dependency(module, mention)
            if target is None or target.file == module.file:
                continue
            owner = common_ancestor(module, target)
            place = f"{module.file}:{mention.line}: {'::'.join(mention.path)}"
            found[owner][part_of(owner, module)].setdefault(part_of(owner, target), place)
    return found


def dependency(module: Module, mention: Mention) -> Module | None:
    """The module that `mention` makes `module` depend on."""
    if mention.is_reexport:
        return None
    target = resolve_or_nearest(module, mention.path)
    if target is None:
        return None
    # A lone word that matches a module's name is a function or a macro of the same name.
    if not target.is_item and mention.binds is None:
        return None
    # Importing a module that holds this one says nothing about which of its parts are used.
    if not target.is_item and target.module in module.lineage():
        return None
    return target.module


def common_ancestor(first: Module, second: Module) -> Module:
    return [module for module in first.lineage() if module in second.lineage()][-1]


def part_of(owner: Module, module: Module) -> Module:
    below = module.lineage()[len(owner.lineage()) :]
    if not below or below[0].file == owner.file:
        return owner
    return below[0]


def cycles(graph: Graph) -> list[list[Module]]:
    """Short cycles that together pass through every part that lies on any cycle."""
    shortest = [shortest_cycle(graph, part) for part in list(graph)]
    chosen = []
    covered: set[Module] = set()
    for cycle in sorted(shortest, key=len):
        if not covered.issuperset(cycle):
            chosen.append(cycle)
            covered.update(cycle)
    return chosen


def shortest_cycle(graph: Graph, start: Module) -> list[Module]:
    """The parts on the shortest way from `start` back to it. Empty if there is no such way."""
    ways = deque([[start]])
    seen = {start}
    while ways:
        way = ways.popleft()
        for part in graph[way[-1]]:
            if part is start:
                return way
            if part not in seen:
                seen.add(part)
                ways.append(way + [part])
    return []


def describe_cycle(folder: Path, owner: Module, graph: Graph, cycle: list[Module]) -> str:
    closed = cycle + cycle[:1]
    names = [part.file.name if part is owner else part.name for part in closed]
    lines = [f"a cycle in {owner.full_name()} of {folder.name}: {' -> '.join(names)}"]
    for user, used in zip(closed, closed[1:]):
        lines.append(f"  {graph[user][used]}")
    return "\n".join(lines)


def context_fields(root: Module) -> list[str]:
    places = []
    for module in root.walk():
        for name, line in module.first_fields:
            if name in CONTEXT_NAMES:
                places.append(f"  {module.file}:{line}: {name}.0")
    if not places:
        return []
    return ["\n".join(["call a method of the context, and don't reach into it:", *places])]
