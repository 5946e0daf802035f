"""The package keeps all that frozen/python.txt lists, except what the changelog gives an upgrade step for.

With FREEZE=1, a package that passes then replaces the list.
"""

import inspect
import os
import typing
from pathlib import Path

import pagehand
import pagehand.browsergym

FROZEN = Path(__file__).parents[3] / "frozen/python.txt"


def facts_of_function(subject, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name == "self" or parameter.kind is parameter.VAR_KEYWORD:
            continue
        yield f"{subject}: takes {parameter.name}"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{subject}: takes {parameter.name} at {position}"
        if parameter.default is parameter.empty:
            yield f"{subject}: requires {parameter.name}"


def facts(module):
    for name in module.__all__:
        subject, item = f"{module.__name__}.{name}", getattr(module, name)
        yield f"{subject}: exists"
        if inspect.isfunction(item):
            yield from facts_of_function(subject, item)
        if not inspect.isclass(item):
            continue
        for own in (base for base in item.__mro__ if base.__module__.startswith("pagehand")):
            yield from (f"{subject}: has {key}" for key in inspect.get_annotations(own))
            for key, member in vars(own).items():
                is_launched = key == "__init__" and name in ["Browser", "AsyncBrowser", "Env"]
                if inspect.isfunction(member) and (is_launched or not key.startswith("_")):
                    yield f"{subject}.{key}: exists"
                    yield from facts_of_function(f"{subject}.{key}", member)
                elif isinstance(member, property):
                    yield f"{subject}: has {key}"
        if typing.is_typeddict(item):
            yield from (f"{subject}: requires {key}" for key in item.__required_keys__)


def upgrade_steps():
    sections = (FROZEN.parents[1] / "CHANGELOG.md").read_text().split("\n## ")
    unreleased = next((section for section in sections if section.startswith("Unreleased")), "")
    return next((part for part in unreleased.split("\n### ") if part.startswith("Upgrading")), "")


def test_the_package_breaks_nothing_without_an_upgrade_step():
    frozen, present = set(FROZEN.read_text().splitlines()), {*facts(pagehand), *facts(pagehand.browsergym)}
    lost = {line for line in frozen - present if ": requires " not in line}
    required = {line for line in present - frozen if f"{line.partition(': requires ')[0]}: exists" in frozen}
    assert {line for line in lost | required if f"`{line.partition(': ')[0]}`" not in upgrade_steps()} == set()
    if os.environ.get("FREEZE"):
        FROZEN.write_text("".join(f"{line}\n" for line in sorted(present)))
    else:
        assert frozen
