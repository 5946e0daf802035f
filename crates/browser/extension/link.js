// Finds pagehand on loopback. Each side proves that it has the key without sending it, since any program on this
// computer could take the port. `src/extension/link.rs` is the other side.

const HANDSHAKE_LIMIT_MS = 10_000;
const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);

/**
 * A connection to a pagehand that wants a tab, or null. It waits for our `proof`.
 * @param {import("./store.js").Pairing} pairing
 * @returns {Promise<{ socket: WebSocket, proof: string, opensTab: boolean } | null>}
 */
export async function dial({ port, key }) {
  const signal = AbortSignal.timeout(HANDSHAKE_LIMIT_MS);
  // Chrome delays a WebSocket by seconds once others have failed, so a plain request goes first.
  const probe = fetch(`http://127.0.0.1:${port}/`, { method: "HEAD", mode: "no-cors", cache: "no-store", signal });
  if (!(await probe.catch(() => null))) return null;

  const [socket, ours] = [new WebSocket(`ws://127.0.0.1:${port}/`), crypto.randomUUID()];
  try {
    const message = await new Promise((resolve, reject) => {
      socket.onopen = () => socket.send(JSON.stringify({ nonce: ours }));
      socket.onmessage = ({ data }) => resolve(data);
      socket.onclose = signal.onabort = reject;
    });
    const { nonce: theirs, proof, opensTab } = JSON.parse(message);
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    const secret = await crypto.subtle.importKey("raw", encode(key), algorithm, false, ["sign", "verify"]);
    const claimOf = (/** @type {string} */ side) => encode(`${side} ${port} ${ours} ${theirs}`);
    const given = Uint8Array.from(atob(proof), (character) => character.charCodeAt(0));
    if (await crypto.subtle.verify("HMAC", secret, given, claimOf("pagehand"))) {
      const own = new Uint8Array(await crypto.subtle.sign("HMAC", secret, claimOf("extension")));
      return { socket, proof: btoa(String.fromCharCode(...own)), opensTab };
    }
  } catch {
    // Whatever has the port is not pagehand.
  }
  socket.close();
  return null;
}
