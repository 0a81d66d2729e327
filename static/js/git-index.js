// Reads which files git tracks from `.git/index`, since a browser cannot run git. See `man gitformat-index`.
// Returns a Map from each path to "", or to git's id for a link. Returns null if the index cannot be read.
window.readGitIndex = (buffer) => {
  "use strict";

  const bytes = new Uint8Array(buffer);
  const view = new DataView(buffer);
  const decoder = new TextDecoder();
  const tracked = new Map();
  try {
    if (decoder.decode(bytes.subarray(0, 4)) !== "DIRC") return null;
    const version = view.getUint32(4);
    let start = 12;
    let name = [];
    for (let left = view.getUint32(8); left > 0; left--) {
      const isLink = view.getUint32(start + 24) === 0o120000;
      const id = isLink ? [...bytes.subarray(start + 40, start + 60)] : [];
      const flags = view.getUint16(start + 60);
      let position = start + (flags & 0x4000 ? 64 : 62);
      // Version 4 stores how many bytes to drop from the end of the previous name, and then the new ending.
      let dropped = name.length;
      if (version === 4) {
        dropped = bytes[position] & 0x7f;
        while (bytes[position++] & 0x80) dropped = ((dropped + 1) << 7) | (bytes[position] & 0x7f);
      }
      const end = bytes.indexOf(0, position);
      name = [...name.slice(0, name.length - dropped), ...bytes.subarray(position, end)];
      if (!name.length || Math.min(name.length, 0xfff) !== (flags & 0xfff)) return null;
      tracked.set(decoder.decode(new Uint8Array(name)), id.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
      start = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
    }
  } catch {
    return null;
  }
  return tracked;
};
