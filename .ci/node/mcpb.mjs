// Starts an unpacked MCPB bundle as a desktop app would, and prints what a client saw.
// node mcpb.mjs FOLDER ANSWERS_AS_JSON
import { readFileSync } from "node:fs";

import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [folder, answers] = process.argv.slice(2);
const launch = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${folder}/manifest.json`, "utf8")),
  extensionPath: folder,
  systemDirs: {},
  userConfig: JSON.parse(answers),
  pathSeparator: "/",
});

const client = new Client({ name: "desktop", version: "1.0.0" });
await client.connect(new StdioClientTransport({ ...launch, stderr: "ignore" }));
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const projects = await client.callTool({ name: "get_project_list", arguments: {} });
console.log(JSON.stringify({ tools, projects: projects.content[0].text }));
await client.close();
