import { escapeTemplate } from "@sondage/core";
import { Parser } from "htmlparser2";
import { fieldVariable, report, type Survey } from "./survey.ts";

const BREAKS = /^(br|p|div|li|tr|h\d|ul|ol|table|hr)$/;
const MEDIA = /^(img|video|audio|iframe|embed)$/;

/** Qualtrics' rich text as it reads on the page. */
function plainText(html: string, survey: Survey): string {
  let text = "";
  let hidden = false;
  const parser = new Parser({
    onopentag(name, attributes) {
      hidden = name === "style" || name === "script";
      if (BREAKS.test(name)) text += name === "li" ? "\n- " : "\n";
      if (name === "td" || name === "th") text += " ";
      if (!MEDIA.test(name)) return;
      report(survey, "An image, video or sound is left out. Add an image by hand, as a stimulus.");
      text += attributes.alt ? ` [${attributes.alt}] ` : "";
    },
    onclosetag(name) {
      hidden = false;
      if (BREAKS.test(name)) text += "\n";
    },
    ontext(piece) {
      if (!hidden) text += piece.replace(/\s/g, " ");
    },
  });
  parser.end(html);
  const lines = text.split("\n").map((line) => line.replace(/ +/g, " ").trim());
  return lines.filter(Boolean).join("\n");
}

const ANSWER =
  /^(ChoiceGroup\/(SelectedChoices(TextEntry)?|SelectedAnswers)|ChoiceTextEntryValue|ChoiceNumericEntryValue|SelectedAnswer)(?:\/(.+))?$/;

function pipedFromQuestion(survey: Survey, path: string): string | undefined {
  const [, id = "", locator = ""] = /^([^/]*)\/(.*)$/.exec(path) ?? [];
  const asked = survey.asked.get(id);
  if (!asked) return undefined;
  if (locator === "QuestionText") return asked.text;
  if (locator.startsWith("ChoiceDescription/")) return asked.choices.get(locator.split("/")[1]!)?.label;
  const match = ANSWER.exec(locator);
  const item = match && asked.items.get(match[4] ?? "");
  return item ? `{answers.${item}}` : undefined;
}

function piped(survey: Survey, scheme: string, path: string): string | undefined {
  if (scheme === "q") return pipedFromQuestion(survey, path);
  if (scheme === "lm" && survey.loop) {
    return path === "CurrentLoopNumber"
      ? String(survey.loop.number)
      : survey.loop.fields.get(path.replace("Field/", ""));
  }
  if (scheme !== "e") return undefined;
  const field = path.replace("Field/", "");
  const latest = survey.fields.get(field)?.[0];
  if (latest?.when === true) return latest.value;
  const variable = fieldVariable(survey, field);
  return variable ? `{${variable}}` : survey.hasAttribute(field) ? `{persona.${field}}` : undefined;
}

/** Rich text as one of our templates, with Qualtrics' piped text turned into placeholders. */
export function templateOf(html: string, survey: Survey): string {
  const pieces = plainText(html, survey).split(/(\$e?\{[^{}]{0,300}\})/);
  const converted = pieces.map((piece, index) => {
    if (index % 2 === 0) return escapeTemplate(piece);
    const [, scheme = "", path = ""] = /^\$\{(\w+):\/\/(.*)\}$/.exec(piece) ?? [];
    const replacement = piped(survey, scheme, path);
    if (replacement === undefined) report(survey, `The piped text ${piece} has no value here, and is left blank.`);
    return replacement ?? "";
  });
  return converted.join("").trim();
}
