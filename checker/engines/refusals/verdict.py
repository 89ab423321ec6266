"""The refusal that a release is certain to meet on a launch."""

from __future__ import annotations

from functools import cache

from checker.engines.catalog import Edition
from checker.engines.parsed import Parsed
from checker.engines.refusals.commits import startup_of
from checker.engines.refusals.data import Startup
from checker.engines.refusals.evaluation import Evaluation, Possible
from checker.engines.refusals.inputs import Inputs
from checker.engines.refusals.messages import Refused, described
from checker.engines.refusals.terms import FACTS, Term, parse
from checker.engines.refusals.worlds import Facts, named_model, open_facts, worlds
from checker.repo.tree import Tree


class Screen:
    """Evaluates one launch after another of the same release, and repeats only the work that differs."""

    def __init__(self, inputs: Inputs, facts: Facts) -> None:
        self.evaluation = inputs.evaluation(facts)
        self._inputs = inputs

    def move_to(self, inputs: Inputs, facts: Facts) -> None:
        self.evaluation.move_to(inputs.reader(facts), inputs.given, {*inputs.differences(self._inputs), *FACTS})
        self._inputs = inputs


Screens = dict[tuple[Startup, str, Possible], Screen]  # by release, role and vendor


def refusal_of(launch: Parsed, edition: Edition, tree: Tree | None, screens: Screens | None = None) -> Refused | None:
    """The first one only: the engine stops there, and what it would have made of the rest cannot be told.

    A launch must be refused on every GPU and sort of model that it may meet, though not by the same refusal on each.
    A caller with many launches passes the same `screens` for all, which saves most of the work.
    """
    startup, facts = startup_of(edition, tree), open_facts(launch, tree)
    if facts is None or not startup.refusals:
        return None
    is_recipe = bool(launch.launch.arguments) and launch.config_file is None
    inputs = Inputs(edition, startup, launch.options, launch.launch.env, is_recipe)
    model = named_model(startup, launch)
    first = {name: values[:1] for name, values in facts.items()}
    key, screens = (startup, launch.launch.role, first["gpu.vendor"]), {} if screens is None else screens
    screen = screens[key] = screens.get(key) or Screen(inputs, first | model)
    screen.move_to(inputs, first | model)
    if not any(screen.evaluation.refusals()):
        return None
    if startup.written.unless and screen.evaluation.holds(parse(startup.written.unless), 0):
        return None
    somewhere = _first_refusal(inputs, first, screen.evaluation)
    if somewhere is None:
        return None
    everywhere = _first_refusal(inputs, facts, inputs.evaluation(facts | model))
    if everywhere:
        return everywhere
    for world in worlds(facts)[1:]:
        screen.move_to(inputs, world | model)
        if not _first_refusal(inputs, world, screen.evaluation):
            return None
    return somewhere


def _first_refusal(inputs: Inputs, facts: Facts, by_name: Evaluation) -> Refused | None:
    """What the model's name suggests decides which rewrites may happen, but no refusal rests on it directly."""
    careful = inputs.evaluation(facts, by_name)
    for refusal in by_name.refusals():
        if not careful.refuses(refusal) or parse(refusal.test) in _ignored(inputs.startup):
            continue
        if refused := described(inputs, facts, careful, refusal):
            return refused
    return None


@cache
def _ignored(startup: Startup) -> frozenset[Term]:
    return frozenset(map(parse, startup.written.ignore))
