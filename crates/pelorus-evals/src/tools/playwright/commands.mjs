/** Answers each line `[command, argument]` of stdin with a line `{"Ok": text}` or `{"Err": message}`. */
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.PELORUS_BROWSER });
const page = await browser.newPage();
const snapshot = () => page.ariaSnapshot({ mode: "ai" });

/** @type {Record<string, (argument: string) => Promise<string | void>>} */
const commands = {
  snapshot,
  async open(url) {
    await page.goto(url);
  },
  async js(code) {
    await page.evaluate(code);
  },
  async step(ref) {
    await page.locator(`aria-ref=${ref}`).click();
    return snapshot();
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = JSON.parse(line);
  const answer = await commands[command](argument).then(
    (text) => ({ Ok: (text || "").toWellFormed() }),
    (error) => ({ Err: String(error) }),
  );
  console.log(JSON.stringify(answer));
}
await browser.close();
