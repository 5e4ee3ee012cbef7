"""Reads the lessons, which are TOML files in the resources."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec

from lineament_resources import RESOURCES

Figure = Literal["methods", "guessed", "perspective", "threshold", "odds"]


@dataclass(frozen=True)
class Step:
    heading: str
    text: str
    task: str  # something to do with the lesson's figure


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Lesson:
    title: str
    figure: Figure
    steps: tuple[Step, ...]
    question: Question


@cache
def lessons() -> tuple[Lesson, ...]:
    """In the order of their files' names."""
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return tuple(msgspec.toml.decode(path.read_bytes(), type=Lesson) for path in paths)
