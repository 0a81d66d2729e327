"""Reads a shell line: the commands that it runs, the files that it names, and the patterns that match it.

Nothing is run or expanded, and the time is linear in the line's length.
The hook loads this module before every command, so it imports only what `json` has loaded already.
"""

import os
import re
from itertools import pairwise

_TOKEN = re.compile(
    r"(?P<text>\$?\(\([^()]*\)\)|\$\{[^{}]*\}|\w+\+?=\([^()]*\))"
    r"""|\$?'(?P<literal>[^']*)'?|\\(?P<escaped>.)|(?P<quote>")"""
    r"|(?P<open>[$<>]?\(|`)|(?P<close>\))|(?P<redirect>\d?(?:<<[<-]?|<[&>]?|&?>[>&|]?))|(?P<end>[;&|\n])"
    r"|(?P<space>[ \t\r]+)|(?P<plain>[\w./-]+|.)",
    re.DOTALL,
)
_TOKEN_IN_QUOTES = re.compile(
    r'(?P<quote>")|\\(?P<escaped>[$`"\\\n])|(?P<open>\$\((?!\()|`)|(?P<text>[^"$`\\]+|.)', re.DOTALL
)
_KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh"}
# Programs that run the rest of their words as a command, each with its options that take a value.
_WRAPPERS = {
    "sudo": ("-u", "-g", "-p", "-D", "--user", "--group"),
    "env": ("-u", "-C", "--unset", "--chdir"),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-a", "-d", "-n", "-I", "-L", "-P"),
    "nice": ("-n",),
    "time": ("-f", "-o"),
    **dict.fromkeys(("command", "exec", "nohup"), ()),
}
_GIT_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
# The most wrappers and shells, one inside the other, that are looked into.
_DEPTH = 8
_FOLDER_CHARS = 1_000
# Reading stops after this many words and operators. Here-documents are skipped, and do not count.
_MOST_TOKENS = 20_000
# A placeholder for text that is known only when the line runs, such as the output of `$(…)`.
_UNKNOWN = "$?"


class Command:
    """One simple command. For `sudo /usr/bin/git -C api push`, `words` is git, push, and `folder` is api."""

    def __init__(self, folder: str) -> None:
        self.words: list[str] = []
        # Where it runs: an absolute path, or one from the folder in which the line starts.
        self.folder = folder
        # The files after `<` and `>`.
        self.redirected: list[str] = []
        # The texts that a pattern may match: the command with and without its wrappers and its path.
        self.spellings: list[str] = []


def simple_commands(line: str, folder: str = "", depth: int = 0) -> list[Command]:
    """The commands that a line runs, in order. Each has at least one word. A broken line is read too."""
    return [command for command in _Reader(folder, depth).read(line) if command.words]


def named_files(line: str, cwd: str) -> list[str]:
    """The full paths of the files that a line names. Only files that exist count, so no other word leaks."""
    paths = []
    for command in simple_commands(line):
        arguments = [] if command.words[0] in ("echo", "printf", "ls") else command.words[1:]
        for word in (*arguments, *command.redirected):
            # A file may be written as `--config=a.toml` or as `tests/test_a.py::test_b`.
            name = word.partition("=")[2] if word.startswith("-") else word.partition("::")[0]
            paths.append(os.path.join(cwd, _moved(command.folder, name)))
    return [path for path in dict.fromkeys(map(os.path.normpath, paths)) if os.path.isfile(path)]


def matches(pattern: str, commands: list[Command]) -> bool:
    """Whether the pattern matches the first words of any of the commands. `*` stands for any text."""
    first, *others = f"{_plain(pattern).removeprefix('./')} ".split("*")
    texts = (f"{spelling} " for command in commands for spelling in command.spellings)
    return any(text.startswith(first) and _has_in_order(text, others, len(first)) for text in texts)


def _plain(text: str) -> str:
    """Quotes and spacing make no difference to matching."""
    return " ".join(text.replace('"', "").replace("'", "").split())


def _has_in_order(text: str, parts: list[str], position: int) -> bool:
    """Takes the earliest place of each part and never goes back, so no pattern can make this slow."""
    for part in parts:
        # The spaces around an empty `*` are one space: `git push * -f` matches `git push -f`.
        shares_space = part.startswith(" ") and text.endswith(" ", 0, position)
        if (found := text.find(part, position - shares_space)) < 0:
            return False
        position = found + len(part)
    return True


def _moved(folder: str, path: str) -> str:
    moved = os.path.normpath(os.path.join(folder, path))
    return moved if len(moved) <= _FOLDER_CHARS else _UNKNOWN


class _Level:
    """What has been read so far of the line itself, or of one `(…)`, `$(…)` or pair of backticks in it."""

    def __init__(self, folder: str, opener: str = "") -> None:
        self.command = Command(folder)
        self.opener = opener
        # The pieces of the word that is being read.
        self.pieces: list[str] = []
        self.in_quotes = False
        # The operator, such as `>`, that the next word belongs to.
        self.redirect = ""
        # The folder that `cd -` goes back to.
        self.earlier_folder = _UNKNOWN


class _Reader:
    def __init__(self, folder: str, depth: int) -> None:
        self._levels = [_Level(folder)]
        self._depth = depth
        self._commands: list[Command] = []
        # The end markers of the here-documents that begin on the next line.
        self._markers: list[str] = []

    def read(self, line: str) -> list[Command]:
        position = 0
        for _ in range(_MOST_TOKENS):
            pattern = _TOKEN_IN_QUOTES if self._levels[-1].in_quotes else _TOKEN
            if not (token := pattern.match(line, position)):
                break
            level, kind, position = self._levels[-1], token.lastgroup or "", token.end()
            text = token[kind]
            if kind == "plain" and text == "#" and not level.pieces:
                position = _end_of_line(line, position)
            elif kind == "quote":
                level.in_quotes = not level.in_quotes
                level.pieces.append("")
            elif kind == "close" or (kind == "open" and text == level.opener == "`"):
                self._close()
            elif kind == "open":
                level.pieces += [] if text == "(" else [_UNKNOWN]
                self._levels.append(_Level(level.command.folder, text))
            elif kind in ("space", "redirect"):
                self._end_word(level)
                level.redirect = text.strip().lstrip("0123456789") or level.redirect
            elif kind == "end":
                self._end_command(level)
                position = self._skip_here_documents(line, position) if text == "\n" else position
            elif (kind, text) != ("escaped", "\n"):
                level.pieces.append(text)
        for level in reversed(self._levels):
            self._end_command(level)
        return self._commands

    def _close(self) -> None:
        # A `)` with nothing to close ends a label of `case`.
        self._end_command(self._levels.pop() if len(self._levels) > 1 else self._levels[0])

    def _skip_here_documents(self, line: str, position: int) -> int:
        for marker in self._markers:
            while position < len(line):
                start, position = position, _end_of_line(line, position) + 1
                if line[start:position].strip() == marker:
                    break
        self._markers.clear()
        return position

    def _end_word(self, level: _Level) -> None:
        if not level.pieces:
            return
        word = "".join(level.pieces)
        if level.redirect in ("<<", "<<-"):
            self._markers.append(word)
        elif level.redirect:
            level.command.redirected += [] if level.redirect == "<<<" else [word]
        elif level.command.words or word not in _KEYWORDS:
            level.command.words.append(word)
        level.pieces, level.redirect = [], ""

    def _end_command(self, level: _Level) -> None:
        self._end_word(level)
        command, folder = level.command, level.command.folder
        _unwrap(command)
        self._commands.append(command)
        program, *arguments = command.words or [""]
        if program in ("cd", "pushd", "popd"):
            target = arguments[-1] if arguments else "-" if program == "popd" else "~"
            moved = level.earlier_folder if target == "-" else _moved(folder, target)
            level.earlier_folder, folder = folder, moved
        elif self._depth < _DEPTH and (script := _script(program, arguments)):
            self._commands += simple_commands(script, folder, self._depth + 1)
        level.command, level.redirect = Command(folder), ""


def _end_of_line(text: str, position: int) -> int:
    found = text.find("\n", position)
    return len(text) if found < 0 else found


def _script(program: str, arguments: list[str]) -> str:
    """The line that `bash -c` or `eval` is given to run, if any."""
    if program in _SHELLS:
        for option, script in pairwise(arguments):
            if option.startswith("-") and option[1:].isalpha() and "c" in option:
                return script
    return " ".join(arguments) if program == "eval" else ""


def _unwrap(command: Command) -> None:
    """Removes variables, wrappers, the program's path and git's own options from the command's words."""
    words = command.words
    for _ in range(_DEPTH):
        command.spellings.append(" ".join(words))
        start = next((n for n, word in enumerate(words) if not re.match(r"\w+\+?=", word)), len(words))
        if not (words := words[start:]):
            break
        path, program = words[0], re.split(r"[/\\]", words[0])[-1].removesuffix(".exe")
        names = (path, _moved(command.folder, path), program) if "/" in path else (program,)
        command.spellings += [" ".join([name, *words[1:]]) for name in names]
        if program == "git":
            words = [program, *_after_options(command, words, _GIT_OPTIONS)]
            command.spellings.append(" ".join(words))
        words = [program, *words[1:]]
        # `command -v pip` only looks a program up.
        if program not in _WRAPPERS or words[:2] == ["command", "-v"]:
            break
        # The first word after timeout's options is the duration.
        if not (wrapped := _after_options(command, words, _WRAPPERS[program])[program == "timeout" :]):
            break
        words = wrapped
    command.words = words
    command.spellings = list(dict.fromkeys(map(_plain, command.spellings)))


def _after_options(command: Command, words: list[str], with_value: tuple[str, ...]) -> list[str]:
    """The words after a program and its options. `-C` changes the command's folder."""
    index = 1
    while index < len(words) and words[index].startswith("-"):
        if words[index] == "-C" and index + 1 < len(words):
            command.folder = _moved(command.folder, words[index + 1])
        index += 2 if words[index] in with_value else 1
    return words[index:]
