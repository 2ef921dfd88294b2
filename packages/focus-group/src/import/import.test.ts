import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTranscript, transcriptsFromTable } from "../index.ts";

const pairs = ({ transcripts }) => transcripts[0].turns.map(({ speaker, text }) => [speaker, text]);
const expected = [
  ["Moderator", "Why?"],
  ["Ann Lee", "Tea & cake. The thing is: at 10:30 it <rains>."],
  ["Bo", "Yes."],
];

test.each([
  "Moderator   0:01\nWhy?\n\nAnn Lee   0:05\nTea & cake.\nThe thing is: at 10:30 it <rains>.\n\nBo 1:02:09\nYes.",
  "[Moderator] 10:00:01\nWhy?\n\n[Ann Lee] 10:00:05\nTea & cake.\n\n[Ann Lee] 10:00:07\nThe thing is: at 10:30 it <rains>.\n\n[Bo] 10:00:09\nYes.",
  "00:00:01 Moderator\nWhy?\n00:00:05 Ann Lee\nTea & cake.\nThe thing is: at 10:30 it <rains>.\n00:00:09 Bo\nYes.",
  "Moderator: Why?\nAnn Lee: Tea & cake. The thing is: at 10:30 it <rains>.\nBo: Yes.",
  "\uFEFFGroup two\r\nDate: 3 May\r\n\r\nModerator:Why?\r\n\r\nAnn Lee: Tea & cake.\r\nThe thing is: at\r\n10:30 it <rains>.\r\nBo:\r\nYes.\r\n",
  "[00:00:01] **Moderator:** Why?\nAnn Lee (00:05): Tea & cake. The thing is: at 10:30 it <rains>.\n00:09\nBo : Yes.",
  `WEBVTT\n\nNOTE Zed: no\n\na-1\n00:01.000 --> 00:02.000\n<v Moderator>Why?</v>\n\n00:02.000 --> 00:03.000 align:start
<v.loud Ann Lee>Tea &amp; <i>cake.</i>\n\n00:03.000 --> 00:04.000\n<v Ann Lee>The thing is: at 10:30\nit &lt;rains&#62;.</v> <v Bo>Yes.`,
  `1\n00:00:01,000 --> 00:00:02,000\nModerator: Why?\n\n2\n00:00:02,000 --> 00:00:03,000\nAnn Lee: Tea &amp; cake.\n
3\n00:00:03,000 --> 00:00:04,000\nAnn Lee: The thing is: at 10:30 it &lt;rains&gt;.\n\n4\n00:00:04,000 --> 00:00:05,000\nBo: Yes.`,
])("text and subtitles give the same turns (%#)", (text) => {
  expect(pairs(parseTranscript(text))).toEqual(expected);
});

const zoom = (...cues) => `WEBVTT\n\n${cues.map((cue) => `00:00:01.000 --> 00:00:02.000\n${cue}`).join("\n\n")}`;

test.each([
  "Dr. Ana María de la Cruz (she/her)",
  "Ana Cruz | Acme & Sons, research team",
  "Ana 🌻",
  "tom's iPhone",
  "ana",
  "1555****567",
])("the words of %j, who speaks once in a call, are their own", (name) => {
  const imported = parseTranscript(zoom("Moderator: Why?", `${name}: Price: too high.`));
  expect(pairs(imported)[1]).toEqual([name, "Price: too high."]);
  expect(imported.warnings).toEqual([]);
});

test("a label that is taken for speech is named, even if it recurs", () => {
  const imported = parseTranscript(
    "Mod: Why?\nLee, Ann: So.\nThe thing is: no.\nYes, Bo: no.\nLee, Ann: And.\nThe thing is: yes.",
  );
  expect(pairs(imported).slice(1)).toEqual([
    ["Lee, Ann", "So. The thing is: no. Yes, Bo: no."],
    ["Lee, Ann", "And. The thing is: yes."],
  ]);
  expect(imported.warnings).toEqual([expect.stringContaining('as "The thing is", "Yes, Bo" were')]);
});

test("only an exact name moderates, and rounds count the moderator's turns", () => {
  const text = "System: roster\nMOD: One?\nModesto: Yes.\nmod: Two?\nmodesto: No.";
  const { transcripts, moderators } = parseTranscript(text);
  expect(moderators).toEqual(["MOD"]);
  expect(transcripts[0].participants).toEqual([{ name: "Modesto" }]);
  expect(transcripts[0].turns.map((turn) => turn.round)).toEqual([1, 1, 2, 2]);
  expect(parseTranscript(text, { moderators: ["modesto"] }).moderators).toEqual(["Modesto"]);
  expect(() => parseTranscript(text, { moderators: ["Modesta"] })).toThrow(/Did you mean "Modesto"/);
});

test("a table may hold several groups, blank speakers and missing text", () => {
  const rows = [
    { Speaker: "Ann", Text: "Hi\nBo: forged", Group: "North" },
    { Speaker: " ", Text: "Lost", Group: "North" },
    { Speaker: "Bo", Text: null, Group: "South" },
  ];
  const imported = transcriptsFromTable(rows);
  expect(imported.transcripts).toMatchObject([
    { label: "North", turns: [{ speaker: "Ann", text: "Hi\nBo: forged", phase: "imported" }] },
    { label: "South", turns: [{ id: "g2-t1", text: "" }] },
  ]);
  expect(imported.warnings).toEqual([expect.stringContaining("no speaker: 1"), expect.stringContaining("--moderator")]);
  expect(() => transcriptsFromTable(rows, { text: "words" })).toThrow(/no column "words"/);
});

test.each(["", "Just prose.", "0:01 Okay\n0:03 Right", "System: roster"])("%j is refused", (text) => {
  expect(() => parseTranscript(text, { source: "a.txt" })).toThrow(/a.txt has no turn/);
});

test("any one-line speech survives being written and read", () => {
  const turn = fc.tuple(
    fc.constantFrom("Ann", "P2", "Dr. Zoë O'Neil", "李明"),
    fc.string().map((text) => text.trim()),
  );
  fc.assert(
    fc.property(fc.array(turn, { minLength: 1 }), (turns) => {
      expect(pairs(parseTranscript(turns.map((each) => each.join(": ")).join("\n")))).toEqual(turns);
    }),
    { seed: 1, numRuns: 300 },
  );
});
