/** A runner whose model is a function of the prompt. It returns text, a JSON value, or `{ finish, text }`. */
export function scripted(script, { context = 128_000 } = {}) {
  const calls = [];
  const keys = new Set();
  return {
    calls,
    width: 8,
    describe: (model = "scripted") => ({ provider: "test", model, context_tokens: context }),
    async ask(call) {
      const key = JSON.stringify(call.key);
      if (keys.has(key)) throw new Error(`The key ${key} was used twice.`);
      keys.add(key);
      const prompt = call.request.messages.map((message) => message.content).join("\n");
      calls.push({ ...call, prompt });
      const given = await script(prompt, call);
      const reply = given?.finish ? given : { text: typeof given === "string" ? given : JSON.stringify(given) };
      const usage = { input_tokens: null, output_tokens: null };
      return { finish: "stop", provider: "test", model: call.model ?? "scripted", usage, cost_usd: null, ...reply };
    },
  };
}
