// Calls `reel mcp` as assistants do, with the protocol's official TypeScript client. `make mcp-client` runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const reel = process.env.REEL_BINARY ?? resolve("../reel");
const home = mkdtempSync(join(tmpdir(), "reel"));
const env = {
  HOME: home,
  PATH: process.env.PATH ?? "",
  AGENT_BROWSER_EXECUTABLE_PATH: JSON.parse(execFileSync(reel, ["install", "--json"], { encoding: "utf8" })).data.path,
};
const site = createServer((_, response) => {
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  response.end(`<title>Greeter</title><label>Name <input id=who></label>
    <button onclick="out.textContent = 'Hello, ' + who.value">Greet</button><p id=out></p>`);
});
const client = new Client({ name: "test", version: "1" });
const protocolErrors: Error[] = [];
client.onerror = (error) => protocolErrors.push(error);

async function call(name: string, args = {}, isError = false): Promise<string> {
  const result = await client.callTool({ name, arguments: args });
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  assert.equal(result.isError ?? false, isError, text);
  return text;
}

before(async () => {
  await once(site.listen(0, "127.0.0.1"), "listening");
  await client.connect(new StdioClientTransport({ command: reel, args: ["mcp", "--tools", "all"], env, cwd: home }));
  await call("open", { url: `http://127.0.0.1:${(site.address() as AddressInfo).port}/` });
});

after(async () => {
  await client.close();
  execFileSync(reel, ["kill"], { env });
  site.closeAllConnections();
  site.close();
  rmSync(home, { recursive: true, maxRetries: 5 });
});

test("the client takes every tool's schema", async () => {
  const { tools } = await client.listTools();
  assert.ok(tools.length > 100);
  assert.deepEqual(tools.find(({ name }) => name === "fill")?.inputSchema.required, ["selector", "text"]);
  assert.match(client.getInstructions() ?? "", /snapshot/);
});

test("a task goes from a snapshot to a script", async () => {
  assert.match(await call("snapshot"), /button "Greet" \[ref=e2\]/);
  await call("fill", { selector: "@e1", text: "--Zoë" });
  await call("click", { selector: "@e2" });
  assert.equal(await call("get_text", { selector: "#out" }), "Hello, --Zoë");
  assert.match(await call("session_script"), /reel click 'role=button\[name="Greet"\]'/);
  assert.deepEqual(protocolErrors, []);
});

test("a screenshot is an image", async () => {
  const { content } = await client.callTool({ name: "screenshot" });
  const image = content.find((part) => part.type === "image");
  assert.equal(image?.mimeType, "image/png");
  assert.equal(Buffer.from(image.data, "base64").readUInt32BE(16), 1280);
});

test("a failure is a tool's error, and an unknown tool the protocol's", async () => {
  assert.match(await call("click", { selector: "@e9" }, true), /Unknown ref/);
  assert.match(await call("click", {}, true), /"selector" is missing/);
  await assert.rejects(client.callTool({ name: "fly" }), /unknown tool/);
});

test("cancelling a call frees the session", { timeout: 60_000 }, async () => {
  const cancel = new AbortController();
  const begun = once(site, "request");
  const endless = { js: "await fetch('/begun'); await new Promise(() => {})", timeout: 600_000 };
  const waiting = client.callTool({ name: "eval", arguments: endless }, { signal: cancel.signal });
  await begun;
  cancel.abort();
  await assert.rejects(waiting);
  assert.equal(await call("get_title"), "Greeter");
});
