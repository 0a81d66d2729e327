"""What each client's tool events say about the call. Those of Cursor and VS Code follow their docs."""

import pytest

from memory.formats.clients.hooks import HOOKS

PATCH = "*** Begin Patch\n*** Add File: a.py\n"


def read(client, name, tool, tool_input, **more):
    run = {"session_id": "s-1", "conversation_id": "s-1", "cwd": "/shop"}
    return HOOKS[client].read(
        {"hook_event_name": name, "tool_name": tool, "tool_input": tool_input, **run, **more}
    )


@pytest.mark.parametrize(
    ("client", "name", "tool", "tool_input", "expected"),
    [
        ("claude-code", "PreToolUse", "Bash", {"command": "make"}, ("make", (), False)),
        ("claude-code", "PreToolUse", "Write", {"file_path": "a.py"}, ("", ("a.py",), True)),
        ("codex", "PreToolUse", "apply_patch", {"command": PATCH}, ("", ("a.py",), True)),
        ("gemini", "BeforeTool", "replace", {"file_path": "a.py"}, ("", ("a.py",), True)),
        ("cursor", "preToolUse", "Shell", {"command": "make"}, ("make", (), False)),
        ("copilot", "PreToolUse", "Write", {"path": "a.py"}, ("", ("a.py",), True)),
        ("copilot", "PreToolUse", "run_in_terminal", {"command": "make"}, ("make", (), False)),
        ("copilot", "PreToolUse", "replace_string_in_file", {"filePath": "a.py"}, ("", ("a.py",), True)),
        ("copilot", "PreToolUse", "read_file", {"filePath": "a.py"}, None),
        ("copilot", "PreToolUse", "mcp_robot_move", {"command": "make"}, None),
    ],
)
def test_only_commands_and_edits_are_read_before_a_call(client, name, tool, tool_input, expected):
    event = read(client, name, tool, tool_input)
    assert (event and (event.command, event.paths, event.edits)) == expected


@pytest.mark.parametrize(
    ("client", "name", "result", "failed"),
    [
        ("claude-code", "PostToolUseFailure", {"error": "Exit code 3"}, True),
        ("claude-code", "PostToolUse", {"tool_response": {"stdout": "a job ended with exit code 3"}}, False),
        ("gemini", "AfterTool", {"tool_response": {"llmContent": "Output: no\nExit Code: 3"}}, True),
        ("gemini", "AfterTool", {"tool_response": {"llmContent": "Output: ended with exit code 3"}}, False),
        ("cursor", "postToolUse", {"tool_output": '{"exitCode":3,"stdout":""}'}, True),
        ("cursor", "postToolUse", {"tool_output": '{"exitCode":0,"stdout":""}'}, False),
    ],
)
def test_a_failed_command_is_recognized(client, name, result, failed):
    assert read(client, name, "Shell", {"command": "make"}, **result).failed is failed


def test_a_command_runs_in_the_folder_that_its_call_names():
    assert (
        read("gemini", "AfterTool", "run_shell_command", {"command": "ls", "dir_path": "db"}).folder
        == "/shop/db"
    )
