/** `RespondentID`, `respondent_id` and `Respondent id` all become `respondent id`. */
function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[^\p{L}]+/gu, " ")
    .trim()
    .toLowerCase();
}

const ID = /\b((case|resp|respondent|response|person|persona|user|row|hh|worker|participant|uu|gu)?ids?|identifier)\b/;
/** Here "id" is short for identification, as in `party_id`. */
const IDENTIFICATION = /\b(party|partisan|political|gender|racial|ethnic|religious|has|photo|voter) id\b/;
const WEIGHT = /(weights?|wt|wts|wgt|wght)\b|\b(wt|wgt)/;
const BODY_WEIGHT = /(body|birth|over|under) ?weight|\b(kg|lbs?|pounds|loss|gain)\b/;

export const isIdLike = (name: string): boolean => ID.test(wordsOf(name)) && !IDENTIFICATION.test(wordsOf(name));

export const isWeightLike = (name: string): boolean => WEIGHT.test(wordsOf(name)) && !BODY_WEIGHT.test(wordsOf(name));
