"""A page of the researcher's own text."""

from pydantic import Field

from experiment.steps.base import Step


class Page(Step):
    text: str = Field(min_length=1)


STEP = Page
