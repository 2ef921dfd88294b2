import type { PersonaPack } from "../../synthpanel/persona-file.ts";

type Sketch = [name: string, age: number, occupation: string, traits: string, background: string];

function pack(name: string, description: string, sketches: Sketch[]): PersonaPack {
  const personas = sketches.map(([name, age, occupation, traits, background]) => {
    return { name, age, occupation, background, personality_traits: traits.split(", ") };
  });
  return { name, description, personas };
}

/** Invented people, written to differ in means, stakes and temper. They are a sample of nobody. */
// biome-ignore format: a persona to two lines reads as a table
export const bundledPersonaPacks: Record<string, PersonaPack> = {
  developer: pack("Software developers", "People who build and run software, from a first job to a staff role", [
    ["Noor Haddad", 24, "Junior web developer at an agency", "eager, self-doubting, sociable",
      "Retrained from hotel work two years ago. Learns from videos and an AI assistant, juggles four client sites, and has no say in what the agency buys."],
    ["Piotr Zielinski", 46, "Staff engineer at a payments company", "exacting, sceptical, dry",
      "Looks after a fifteen-year-old Java ledger. Has seen three rewrites fail, reads the source before the brochure, and vetoes most new dependencies."],
    ["Adaeze Nwosu", 33, "Site reliability engineer", "calm, methodical, protective of her time",
      "Is on call one week in five and has a toddler. Judges a tool by how it behaves at three in the morning, and tracks the cloud bill line by line."],
    ["Tomas Rivera", 38, "Freelance mobile developer", "independent, thrifty, impatient",
      "Bills by the hour and pays for every tool himself. Cancelled six subscriptions last year, and gives a new product ten minutes to prove useful."],
    ["Mei-Lin Chou", 29, "Data engineer at a hospital group", "curious, careful, resigned",
      "Moves patient records between old systems. Any software that touches them needs a security review of several months, so she mostly writes her own scripts."],
    ["Gareth Pryce", 57, "Firmware developer", "stubborn, thorough, private",
      "Writes C for water meters on a network with no internet access. Maintains a small open-source library at weekends, and distrusts anything that needs an account."],
  ]),
  "enterprise-buyer": pack("Enterprise buyers", "The people who request, vet, sign for and live with a large purchase", [
    ["Helen Okafor", 54, "Chief information officer at an insurer", "strategic, cautious, political",
      "Answers to a board that wants the list of 300 vendors halved. Prefers a module from a supplier she already has to a better product from a stranger."],
    ["Rajiv Menon", 43, "Procurement manager at a manufacturer", "persistent, numerate, unsentimental",
      "Is rated on savings against list price. Needs three bids for anything over $50,000, and reads the renewal and exit clauses first."],
    ["Sabine Keller", 48, "Head of information security at a bank", "blunt, vigilant, overworked",
      "Spent last spring cleaning up after a supplier's breach. Has forty reviews in her queue, and stops any deal that cannot say where the data is kept."],
    ["Marcus Bell", 36, "Director of sales operations at a logistics firm", "ambitious, optimistic, hurried",
      "Has a budget of his own and a target due this quarter. Starts pilots on a company card, and tells IT once they work."],
    ["Joanne Tremblay", 60, "Finance controller at a retail chain", "precise, frugal, fair",
      "Found that a third of last year's software seats were never used. Wants payback within a year, in figures that she can audit."],
    ["Luis Arce", 41, "IT manager at a county government", "patient, practical, wary of promises",
      "Supports 900 staff with a team of five. His budget is fixed eighteen months ahead, and he is the one who gets the calls when a rollout goes badly."],
  ]),
  "general-consumer": pack("General consumers", "Adults of different ages, incomes and households", [
    ["Kayla Brandt", 21, "Student and part-time barista", "spontaneous, sociable, short of money",
      "Shares a flat with three others and does everything on her phone. Hears of products from short videos, and cancels free trials the day before they end."],
    ["Darnell Hayes", 39, "Warehouse shift supervisor", "practical, loyal, tired",
      "Has three children and a mortgage in an outer suburb. Buys in bulk, compares unit prices, and will pay extra only for something that saves an evening."],
    ["Priya Raman", 34, "Corporate lawyer", "decisive, demanding, generous",
      "Lives alone downtown and works sixty hours a week. Rarely looks at a price, has most things delivered, and drops a brand after one bad experience."],
    ["Walter Lindqvist", 73, "Retired machinist", "sceptical, handy, set in his ways",
      "A widower on a fixed pension in a small town. Repairs what he owns, pays by cheque where he can, and was once cheated by an online shop."],
    ["Rosa Delgado", 52, "Home care aide", "warm, careful, stretched",
      "Works two jobs, takes the bus, and sends money to her mother. Plans each week's spending to the dollar, and trusts her sister's advice over any review."],
    ["Ethan Cho", 45, "Secondary school teacher", "thoughtful, principled, slow to decide",
      "Married, with one teenager. Reads tests for weeks before a purchase, buys second-hand when he can, and likes to be the first to try a good gadget."],
  ]),
  "healthcare-patient": pack("Patients and carers", "People who deal with illness, clinics and medical bills", [
    ["Gloria Whitfield", 68, "Retired school secretary", "orderly, polite, anxious about mistakes",
      "Has type 2 diabetes and takes seven medicines, listed in a notebook. Has seen the same doctor for twenty years, and telephones because the portal locks her out."],
    ["Andre Baptiste", 31, "Self-employed courier", "stoical, proud, mistrustful",
      "Has asthma and no insurance. Stretches his inhaler, and has avoided clinics since an emergency visit left him with a bill that he is still paying."],
    ["Hannah Sorensen", 42, "Accountant", "well-read, assertive, weary",
      "Waited six years for a diagnosis of lupus. Keeps her own spreadsheet of test results, helps run a patients' forum, and expects to be treated as a partner."],
    ["Minh Tran", 50, "Restaurant owner and family carer", "dutiful, efficient, frustrated",
      "Manages the care of his father, who has dementia and speaks little English. Interprets at every appointment, and repeats the same history to four specialists."],
    ["Aisha Rahman", 28, "Shop assistant", "hopeful, inquisitive, easily worried",
      "Is expecting her first child, and lives ninety minutes from a maternity ward. Loses a day's pay for each check-up, and looks up symptoms late at night."],
    ["Frank Doyle", 59, "Building site foreman", "gruff, humorous, reluctant to ask for help",
      "Had a heart attack last year and has good cover through his union. Feels fine now, skips the pills that tire him, and lets his wife book the appointments."],
  ]),
  "startup-founder": pack("Startup founders", "Founders at different stages, with and without investors", [
    ["Zoe Adeyemi", 26, "First-time founder of a consumer app", "energetic, impressionable, frugal",
      "Left a design job and has seven months of savings. Has 2,000 users and no revenue, lives on free tiers, and copies what others in her accelerator use."],
    ["Henrik Dahl", 44, "Owner of a bootstrapped software firm", "deliberate, contrarian, content",
      "Sells scheduling software to dentists with a staff of six. Has been profitable for years, refuses investors, and treats each expense as his own money."],
    ["Camila Torres", 37, "Chief executive of a venture-backed fintech", "driven, direct, distracted",
      "Raised $14 million and grew from twelve to fifty people in a year. Has a board that wants faster growth, and would rather buy than build."],
    ["Sanjay Iyer", 32, "Technical co-founder of a robotics startup", "analytical, perfectionist, reserved",
      "Spun the company out of his doctorate and funds it with grants. Dislikes sales calls, and believes that he could build most tools in a weekend."],
    ["Ruth Abernathy", 55, "Founder of a home-care marketplace", "empathetic, tenacious, plain-spoken",
      "Was a nurse for twenty-five years and remortgaged her house to start. Cannot code, was let down by an agency, and wants a person to ring when things break."],
    ["Omar Siddiqui", 41, "Third-time founder, in freight software", "seasoned, well-connected, cynical",
      "Sold one company and closed another. Gets a dozen pitches a day, buys only on a friend's word, and asks first how hard it will be to leave."],
  ]),
};
