// Written by `carryover connect`. It adds Carryover's briefing, recall and guards to the conversation.
import { execFile } from "node:child_process"

const GUARDED_TOOLS = ["bash", "edit", "write", "apply_patch"]

export const Carryover = async ({ client, directory }) => {
  let command = []
  // By session: the fields that name its run, and whether it was compacted since its last event.
  const runs = new Map()
  const compacted = new Set()

  const showHowToInstall = () => {
    const message = "INSTALL_NOTICE"
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  // Returns the hook's text, or its reason to stop a tool call. Any failure gives no text.
  const ask = (name, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000 }
      const hook = execFile(command[0], command.slice(1), options, (error, reply) => {
        resolve(reply)
        if (error?.code === "ENOENT" && name === "SessionStart") showHowToInstall()
      })
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name: name, cwd: directory, ...fields }))
    })
      .then((reply) => JSON.parse(reply).hookSpecificOutput)
      .then((output) => (name === "PreToolUse" ? output.permissionDecisionReason : output.additionalContext))
      .catch(() => "")

  const start = async (id) => {
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    const earlier = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data
    const run = parent ? { session_id: parent, agent_id: id } : { session_id: id }
    runs.set(id, run)
    return ask(parent ? "SubagentStart" : "SessionStart", { ...run, source: earlier?.length ? "resume" : "startup" })
  }

  const textFor = async (id, name, fields) => {
    const texts = runs.has(id) ? [] : [await start(id).catch(() => "")]
    if (compacted.delete(id)) texts.push(await ask("SessionStart", { ...runs.get(id), source: "compact" }))
    texts.push(await ask(name, { ...runs.get(id), ...fields }))
    return texts.filter(Boolean).join("\n\n")
  }

  return {
    // The hook takes its launcher, server and project from the bridge's entry in opencode.json.
    config: async (config) => {
      const bridge = config.mcp?.carryover?.command ?? []
      const at = bridge.indexOf("mcp")
      if (at > 0) command = [...bridge.slice(0, at - 1), `${bridge[at - 1]}-hook`, "opencode", ...bridge.slice(at + 1)]
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") compacted.add(event.properties.sessionID)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
      const text = await textFor(sessionID, "UserPromptSubmit", { prompt: typed.join("\n") })
      const id = message.id.replace("msg", "prt")
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!GUARDED_TOOLS.includes(tool)) return
      const reason = await ask("PreToolUse", { ...runs.get(sessionID), tool_name: tool, tool_input: args })
      if (reason) throw new Error(reason)
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (tool !== "read" && !GUARDED_TOOLS.includes(tool)) return
      const name = result.metadata?.exit ? "PostToolUseFailure" : "PostToolUse"
      const text = await textFor(sessionID, name, { tool_name: tool, tool_input: args })
      if (text) result.output += `\n\n${text}`
    },
  }
}
