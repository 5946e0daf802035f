// The official MCP client, worked by a test: an order a line on standard input, an event a line on standard output.

import process from "node:process";
import { createInterface } from "node:readline";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { command, args, url, token, mode, capabilities } = JSON.parse(process.argv[2]);
const report = (event) => console.log(JSON.stringify(event));
const conclude = (request) =>
  request.then(
    (result) => report({ result }),
    (error) => report({ failure: String(error) }),
  );

const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
let answer, call;

if (capabilities.elicitation) {
  client.setRequestHandler("elicitation/create", ({ params }, { mcpReq: { signal } }) => {
    return new Promise((resolve, reject) => {
      const withdraw = () => {
        report({ withdrawn: params.message });
        reject(signal.reason);
      };
      const content = params.url ? undefined : { allow: true };
      signal.addEventListener("abort", withdraw);
      answer = (action) => {
        signal.removeEventListener("abort", withdraw);
        resolve(typeof action === "object" ? action : action === "accept" ? { action, content } : { action });
      };
      report({ question: params.message, url: params.url, form: params.requestedSchema });
    });
  });
}

const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
  : new StdioClientTransport({ command, args, env: process.env });
await client.connect(transport);
report({ connected: client.getNegotiatedProtocolVersion() });

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.list) conclude(client.listTools());
  if (order.answer) answer(order.answer);
  if (order.cancel) call.abort();
  if (order.call) {
    call = new AbortController();
    const onprogress = order.progress ? (progress) => report({ progress }) : undefined;
    conclude(client.callTool(order.call, { signal: call.signal, onprogress, timeout: 120_000 }));
  }
}
await transport.terminateSession?.();
await client.close();
