const FUNCTION_WORDS = `a about above after again against all also am an and any are as at be because been before being
below between both but by can could did do does doing down during each few for from further had has have having he her
here hers herself him himself his how i if in into is it its itself just may me might more most must my myself no nor not
of off on once only or other our ours ourselves out over own same shall she should so some such than that the their
theirs them themselves then there these they this those through to too under until up us very was we were what when where
which while who whom why will with would you your yours yourself yourselves cannot can't won't shan't let's`;

const FILLERS = `ah alright anyway actually er erm gonna hm hmm huh kinda like mm mm-hmm oh ok okay really uh uh-huh um
wanna well yeah yep yes`;

const STOP_WORDS = new Set(`${FUNCTION_WORDS} ${FILLERS}`.split(/\s+/));
const CONTRACTION = /(?:n't|'s|'re|'ve|'ll|'d|'m)$/;

/** Whether a word from `terms` is an English function word, a contraction of one, or a filler of speech. */
export function isStopWord(term: string): boolean {
  return STOP_WORDS.has(term) || (term.includes("'") && STOP_WORDS.has(term.replace(CONTRACTION, "")));
}
