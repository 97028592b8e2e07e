"""A lesson as Markdown: for the manual, and for a worksheet."""

from collections.abc import Sequence

from .source import Lesson, Step

_OPENING = """\
# Lessons

These lessons are in the window too, under **Lessons** (F1). There each step sets its experiment up, asks
for your prediction, and runs the test when you press **Test It**. **Worksheet** writes a lesson as a PDF to
hand out. `make pictures` writes this page from the lessons' files, which are beside it.
"""


def question(step: Step) -> str:
    """What a student reads before the test."""
    choices = "\\\n".join(f"({letter}) {choice}" for letter, choice in step.lettered.items())
    return f"{step.text}\n\n**{step.question}**\n\n{choices}\n"


def answer(step: Step) -> str:
    """What a student reads after it."""
    return f"**({step.right}) {step.lettered[step.right]}** {step.answer}"


def manual(lessons: Sequence[Lesson]) -> str:
    """The manual's page, with each answer folded away."""
    parts = [_OPENING]
    for number, lesson in enumerate(lessons, 1):
        picture = f"![](../../resources/gallery/{lesson.picture}.jpg)"
        parts.append(f"## {number}. {lesson.title}\n\n{lesson.summary}\n\n{picture}\n")
        for step in lesson.steps:
            folded = f"<details><summary>Answer</summary>\n\n{answer(step)}\n\n</details>"
            parts.append(f"### {step.title}\n\n{question(step)}\n{folded}\n")
        parts.append(f"**On your own.** {lesson.further}\n")
    return "\n".join(parts)
