"""OpenCode has plugins in place of hooks. This one sends the hook the events that Claude Code would."""
# ruff: noqa: E501

PLUGIN = """\
// Written by `carryover connect`. It adds Carryover's briefing and recall to the conversation.
import { execFile } from "node:child_process"

export const Carryover = async ({ directory }) => {
  let command = []
  const started = new Set()

  const ask = (event, session, fields) =>
    new Promise((resolve) => {
      const hook = execFile(command[0], command.slice(1), { cwd: directory, timeout: 10000 }, (_, reply) =>
        resolve(reply),
      )
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: directory, ...fields }))
    })
      .then((reply) => JSON.parse(reply).hookSpecificOutput.additionalContext)
      .catch(() => "")

  return {
    // The hook takes its launcher, server and project from the bridge's entry in opencode.json.
    config: async (config) => {
      const bridge = config.mcp?.carryover?.command ?? []
      const at = bridge.indexOf("mcp")
      if (at > 0) command = [...bridge.slice(0, at - 1), `${bridge[at - 1]}-hook`, "opencode", ...bridge.slice(at + 1)]
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
      const texts = started.has(sessionID) ? [] : [await ask("SessionStart", sessionID)]
      started.add(sessionID)
      texts.push(await ask("UserPromptSubmit", sessionID, { prompt: prompt.join("\\n") }))
      const text = texts.filter(Boolean).join("\\n\\n")
      const id = `prt_${message.id.slice(4)}`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!["read", "edit", "write", "apply_patch"].includes(tool)) return
      const text = await ask("PostToolUse", sessionID, { tool_input: args })
      if (text) result.output += `\\n\\n${text}`
    },
  }
}
"""
