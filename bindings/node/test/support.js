import { createServer } from "node:http";
import { once } from "node:events";

export const FORM = `<input aria-label=Name><button onclick="reward = previousSibling.value; o.textContent = 'Thanks'">Go</button>
  <p id=o></p><table id=prices><tr><th>Tea<th>Price<tr><td>Assam<td>4<tr><td>Sencha<td>7</table>`;

/** Serves a page on loopback until the test ends, and gives its address. */
export async function serve(test, html, status = 200) {
  const server = createServer((_, response) => response.writeHead(status, { "Content-Type": "text/html" }).end(html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
