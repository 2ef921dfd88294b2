import type { Round } from "../../synthpanel/instrument-file.ts";

type Question = Round["questions"][number];

const ask = (text: string, ...follow_ups: string[]): Question => (follow_ups.length ? { text, follow_ups } : { text });

/** A round that goes to the branch of the first tag that its answers raise. */
function fork(name: string, branches: Record<string, string>, otherwise: string, questions: Question[]): Round {
  const tests = Object.entries(branches).map(([value, goto]) => {
    return { if: { field: "themes" as const, op: "contains" as const, value }, goto };
  });
  return { name, questions, route_when: [...tests, { else: otherwise }] };
}

const step = (name: string, next: string, questions: Question[]): Round => fork(name, {}, next, questions);

function pack(name: string, description: string, variables: Record<string, string>, rounds: Round[]) {
  return [name, { name, version: 1, description, author: "Sondage", variables, instrument: { version: 3, rounds } }];
}

const MEAL_PLANNING = { problem: "planning the week's meals" };
const MEAL_APP = { product: "a meal-planning app" };

/** In synthpanel's format, with its round names. `variables` holds the defaults, which only make a pack run as it is. */
export const bundledInstrumentPacks: Record<string, Record<string, unknown>> = Object.fromEntries([
  pack("pricing-discovery", "What a problem costs people now, and what they would pay to be rid of it", MEAL_PLANNING, [
    fork("discovery", { pain: "probe_pain", price: "probe_pricing" }, "probe_alternatives", [
      ask("Think of the last time you dealt with {problem}. What happened?", "Which part mattered most to you?"),
      ask("What do you spend on it now, in money or in time?"),
    ]),
    step("probe_pain", "probe_pricing", [
      ask("When {problem} goes badly, what does that cost you?", "How often does it come to that?"),
      ask("What have you tried in order to fix it, and why was that not enough?"),
    ]),
    step("probe_alternatives", "probe_pricing", [
      ask("What do you rely on for {problem} today?", "What would it take to make you give that up?"),
    ]),
    step("probe_pricing", "wrap_up", [
      ask("Suppose that something took care of {problem} for you. What monthly price would seem fair?"),
      ask("At what price would you refuse it, and at what price would you doubt that it works?"),
    ]),
    {
      name: "wrap_up",
      questions: [ask("What would you need to see before you paid? It is fine to say nothing would.")],
    },
  ]),
  pack(
    "name-test",
    "What candidate names suggest, and whether people can say and recall them",
    { candidates: "Larder, Plately, Quenelle" },
    [
      fork("first_impressions", { confusion: "probe_meaning", pronounce: "probe_pronounce" }, "probe_memorable", [
        ask("Here are possible names for a product: {candidates}. What does each bring to mind?"),
        ask("Going by the name alone, what would you guess each one sells?"),
      ]),
      step("probe_meaning", "wrap_up", [
        ask("Which of the names might you mistake for something else?", "What gives you that idea?"),
      ]),
      step("probe_pronounce", "wrap_up", [
        ask("Write each name as you would say it aloud.", "Which would you misspell after only hearing it?"),
      ]),
      step("probe_memorable", "wrap_up", [ask("Which name would still be with you next week, and why that one?")]),
      { name: "wrap_up", questions: [ask("Of {candidates}, which would you keep, and which would you drop first?")] },
    ],
  ),
  pack(
    "feature-prioritization",
    "Which features people need, and which they would give up",
    { features: "shared shopping lists, offline use, recipe import, spending reports" },
    [
      fork("initial_reaction", { tradeoff: "probe_tradeoffs", "must-have": "probe_must_have" }, "probe_scope", [
        ask(
          "A product could add these features: {features}. Put them in order of use to you.",
          "Why does the first come first?",
        ),
        ask("Which of them would you never touch?"),
      ]),
      step("probe_tradeoffs", "wrap_up", [
        ask(
          "If getting your first choice meant losing your second for good, would you take it?",
          "How would you manage without it?",
        ),
      ]),
      step("probe_must_have", "wrap_up", [
        ask(
          "Is there one without which you would not use the product at all?",
          "Describe the last time that you needed it.",
        ),
      ]),
      step("probe_scope", "wrap_up", [ask("What do you need that is not on the list?")]),
      {
        name: "wrap_up",
        questions: [ask("Only one of these can be built this year: {features}. Which should it be?")],
      },
    ],
  ),
  pack(
    "landing-page-comprehension",
    "What a first-time reader takes from a page",
    {
      landing_page: "Dinner, decided. Larder syncs your pantry and builds an adaptive weekly menu. [Start free]",
      alt_cta: "Plan my week",
    },
    [
      fork("cold_read", { jargon: "probe_jargon", audience: "probe_audience" }, "probe_cta", [
        ask("You land on a web page that says:\n\n{landing_page}\n\nIn your own words, what is on offer?"),
        ask("Who do you think it is meant for?", "Was anything unclear?"),
      ]),
      step("probe_jargon", "wrap_up", [
        ask("Which words on the page did you have to guess at?", "How would you put them to a friend?"),
      ]),
      step("probe_audience", "wrap_up", [
        ask("What on the page tells you that it is, or is not, for someone like you?"),
      ]),
      step("probe_cta", "wrap_up", [
        ask("What do you expect to happen if you press the page's button?"),
        ask('Suppose that the button said "{alt_cta}". Would you be more or less likely to press it, or neither?'),
      ]),
      { name: "wrap_up", questions: [ask("What would you do next: sign up, read on or leave? Say why.")] },
    ],
  ),
  pack("churn-diagnosis", "Why people stop using a product, and what would bring them back", MEAL_APP, [
    fork("diagnosis", { value: "probe_value", friction: "probe_friction" }, "probe_competitor", [
      ask("Suppose that you used {product} for a while and then stopped. What had you hoped it would do for you?"),
      ask("What is the likeliest reason that you stopped?", "Would that be one event, or a slow drift?"),
    ]),
    step("probe_value", "wrap_up", [ask("What would it have had to do for you to be worth keeping?")]),
    step("probe_friction", "wrap_up", [
      ask("Which step would have been more trouble than it was worth?", "Would you have asked for help, or just left?"),
    ]),
    step("probe_competitor", "wrap_up", [
      ask("What would you use instead?", "What does that do better, and what worse?"),
    ]),
    { name: "wrap_up", questions: [ask("What single change, if any, would bring you back to {product}?")] },
  ]),
  pack(
    "market-research",
    "How people handle a problem today, and how they would look for something better",
    MEAL_PLANNING,
    [
      step("research", "__end__", [
        ask("How does {problem} come up in your life, if it does?"),
        ask("How do you handle it now?", "What works about that, and what does not?"),
        ask("If you wanted a better way, where would you look and whom would you ask?"),
        ask("What would decide whether you paid for one?"),
      ]),
    ],
  ),
  pack("product-feedback", "What people would use a product for, like about it and change", MEAL_APP, [
    step("feedback", "__end__", [
      ask("What would you use {product} for, if anything?"),
      ask("What about it appeals to you, and what puts you off?"),
      ask("If you could change one thing, what would it be?", "What difference would that make to you?"),
      ask("What would you tell a friend who asked whether to try it?"),
    ]),
  ]),
  pack("general-survey", "Routines, priorities and habits of choice, to get to know a panel", {}, [
    step("survey", "__end__", [
      ask("Take me through an ordinary weekday of yours."),
      ask("What takes more of your time or money than it should?", "Have you tried to do anything about it?"),
      ask("Think of something new that you started using this year. How did you come to choose it?"),
      ask("What would you most like to be different a year from now?"),
    ]),
  ]),
]);
