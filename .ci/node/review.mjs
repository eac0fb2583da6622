// Makes a review's calls with a real MCP client, and prints what the client saw.
// node review.mjs sdk|client URL TOKEN
import { setTimeout } from "node:timers/promises";

import * as next from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, url, token] = process.argv.slice(2);
const info = { name: "CodeRabbit", version: "1.0.0" };
const [client, Transport] =
  kind === "sdk"
    ? [new Client(info), StreamableHTTPClientTransport]
    : [new next.Client(info, { versionNegotiation: { mode: "auto" } }), next.StreamableHTTPClientTransport];

const errors = [];
client.onerror = (error) => errors.push(String(error));
const transport = new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } });
await client.connect(transport);

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const [{ name }] = (await client.listPrompts()).prompts;
const prompt = (await client.getPrompt({ name, arguments: { projectKey: "MOONGIFT" } })).messages[0].content.text;
const results = [];
for (const call of [
  { name: "get_project_list", arguments: {} },
  { name: "get_myself", arguments: {} },
  { name: "get_issues", arguments: { keyword: "bookmarks", count: 10 } },
  { name: "get_issue", arguments: { issueKey: "MOONGIFT-3" } },
]) {
  results.push(await client.callTool(call));
}

// A client that was given an event stream reconnects every second.
await setTimeout(2500);
console.log(JSON.stringify({ version: transport.protocolVersion, tools, prompt, results, errors }));
await client.close();
