"""The questions that files leave open, each asked once for all the files of one layout."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from pydcg._core.markup import some_of
from pydcg.api.reading import Question
from pydcg.app import widgets
from pydcg.app.forms.form import Form
from pydcg.app.workbench.entries import EntryError, Fields, label_of, read_entries
from pydcg.app.workbench.logs.fields import READING_FIELDS
from pydcg.app.workbench.logs.store import Logs

_MOST_AT_ONCE = 5  # Further questions appear as these are answered.


class Questions(ui.column):
    """A question's box stays as it is while other files arrive, so that nothing typed is lost."""

    def __init__(self, logs: Logs) -> None:
        super().__init__()
        self._logs = logs
        self._boxes: dict[object, _QuestionBox] = {}
        self.classes("w-full gap-2")

    def refresh(self) -> None:
        """Show the questions that are open now."""
        asked: dict[object, Question] = {
            (one.layout, one.option, one.answers): one for one in self._logs.questions()
        }
        for key in self._boxes.keys() - asked.keys():
            self._boxes.pop(key).delete()
        for key, question in asked.items():
            if key not in self._boxes and len(self._boxes) < _MOST_AT_ONCE:
                with self:
                    self._boxes[key] = _QuestionBox(self._logs, question)
            if key in self._boxes:
                self._boxes[key].refresh(question)
        self.visible = bool(asked)


class _QuestionBox(ui.column):
    """The files that ask, their question, and a way to answer it."""

    def __init__(self, logs: Logs, question: Question) -> None:
        super().__init__()
        self._logs, self._question = logs, question
        self._top_speeds: dict[str, ui.label] = {}
        option = question.option
        with self.classes("question w-full gap-1 p-3 rounded bg-amber-100"):
            self._files = ui.label().classes("font-medium wraps")
            self._problem = ui.label().classes("wraps")
            if option == "dbc":
                ui.label("Drop the DBC file here, as you did with the logs.")
            elif question.top_speeds:
                self._add_buttons()
            elif question.answers:
                select = ui.select(list(question.answers), label=label_of(READING_FIELDS[option]))
                select.on_value_change(lambda event: self._answer({option: event.value}))
                select.props("bg-color=white").classes("w-72 max-w-full")
            else:
                names = ("time", "ts") if option == "ts" else (option,)
                answer_form({name: READING_FIELDS[name] for name in names}, self._answer)

    def refresh(self, question: Question) -> None:
        """Show the question as it stands, now that other files may ask it."""
        self._question, self._files.text = question, some_of(question.files)
        if tickets := self._logs.tickets_of(question):
            self._problem.text = self._logs.listed[tickets[0]].problem
        for answer, label in self._top_speeds.items():
            top = question.top_speeds.get(answer)
            label.text = "" if top is None else f"top speed {top:,.0f} km/h"

    def _add_buttons(self) -> None:
        """A button for each answer, with the top speed that it gives."""
        with ui.row().classes("gap-2"):
            for answer in self._question.answers:
                button = ui.button().props("outline").classes("!bg-white")
                with button, ui.column(align_items="center").classes("gap-0"):
                    ui.label(answer)
                    self._top_speeds[answer] = ui.label().classes("text-xs text-gray-600")
                give = partial(self._answer, {self._question.option: answer})
                widgets.on_single_click(button, give)

    def _answer(self, answers: dict[str, Any]) -> None:
        self._logs.answer(self._logs.tickets_of(self._question), answers)


def answer_form(fields: Fields, answer: Callable[[dict[str, Any]], Any]) -> Form:
    """Fields with a button that gives their values to `answer`; None for an empty one."""

    def submit() -> None:
        try:
            answer(dict.fromkeys(fields) | read_entries(fields, form.texts))
        except EntryError as error:
            form.mark(error.messages)

    form = Form(submit)
    with ui.element().classes("fields answers"):
        for key, option in fields.items():
            form.add(key, option)
        ui.button("Read again", on_click=submit).props("outline").classes("h-10")
    return form
