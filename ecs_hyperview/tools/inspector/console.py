"""A Python prompt in the running game."""

import code
import io
import traceback
from collections import deque
from contextlib import redirect_stderr, redirect_stdout
from types import CodeType
from typing import Any

import ecs_hyperview as hv
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.tools.inspector.classes import games_classes
from ecs_hyperview.tools.inspector.editor import Editor

GREETING = "You have scene, hv, the game's classes, and it: the chosen entity."
LINES_KEPT = 200
LINE_CHARACTERS = 2000


class PythonConsole(code.InteractiveConsole):
    """Runs lines between steps. The editor records what each has changed."""

    def __init__(self, editor: Editor) -> None:
        self._variables: dict[str, Any] = {"__name__": "__console__", "hv": hv}
        super().__init__(self._variables)
        self.output = deque([GREETING], maxlen=LINES_KEPT)
        self.history: list[str] = []
        self.prompt = ">>> "
        self._editor = editor

    def enter(self, line: str) -> None:
        scene = self._editor.scene
        self._variables |= {default_name(kind): kind for kind in games_classes(scene)}
        self._variables |= {"scene": scene, "it": scene.resource(Overlay).inspected}
        self.output.append(self.prompt + line)
        self.history += [line] if line.strip() else []
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            self.prompt = "... " if self.push(line) else ">>> "
        self.output += [it[:LINE_CHARACTERS] for it in printed.getvalue().splitlines()]

    def runcode(self, compiled: CodeType) -> None:
        def run() -> None:
            try:
                exec(compiled, self._variables)
            except (Exception, SystemExit) as error:
                print(*traceback.format_exception_only(error), end="")

        try:
            if warning := self._editor.record(run):
                print(warning)
        except HyperViewError as error:
            print(error)
