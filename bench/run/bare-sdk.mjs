// The yardstick: the OpenAI SDK with its own fetch and retries, 256 calls at a time, storing nothing.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const OpenAI = createRequire(new URL("../../packages/llm/package.json", import.meta.url))("openai");
const { model, personas, items, options } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const client = new OpenAI();

function* conversations() {
  for (const { name, age, occupation, background } of personas) {
    for (const item of items) {
      yield [
        { role: "system", content: `You are ${name}, ${age}, ${occupation}. ${background}` },
        { role: "user", content: `${item} Answer with one of: ${options.join(", ")}.` },
      ];
    }
  }
}

const waiting = conversations();
let answered = 0;

async function work() {
  for (const messages of waiting) {
    const completion = await client.chat.completions.create({ model, messages }).catch(() => null);
    if (completion) answered++;
  }
}

await Promise.all(Array.from({ length: 256 }, work));
console.log(answered);
