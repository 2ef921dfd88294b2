import type { Template } from "./template.ts";

/**
 * The questions and weighted shares are from the National Financial Well-Being Survey (Consumer Financial Protection
 * Bureau, 2016; public domain).
 */
export const benchmarkedSurvey: Template = {
  description: "A survey of the bundled US panel, compared with real people's answers",
  study: `title: Money and well-being
seed: 110
model: demo # offline, with made-up answers; try --model haiku --out haiku.run

panel:
  personas: us-adults
  n: 200

instrument:
  items:
    - id: health
      type: likert
      text: In general, how would you say your health is?
      options: [Poor, Fair, Good, Very good, Excellent]
    - id: home
      type: likert
      text: How satisfied are you with the place you live currently?
      options: [Not at all satisfied, Not very satisfied, Somewhat satisfied, Very satisfied]
    - id: left_over
      type: likert
      text: How often do you have money left over at the end of the month?
      options: [Never, Rarely, Sometimes, Often, Always]
    - id: patience
      type: choice
      text: If you had a choice, which would you rather receive?
      options: [$816 now, $860 in three months]
    - id: goal
      type: choice
      text: Do you have a current or recent financial goal?
      options: [No, Yes]
    - id: worry
      type: open
      text: What worries you most about money?

# What people said. With n and effective_n, the comparison allows for their sampling error too.
benchmark:
  file: people.csv
  name: National Financial Well-Being Survey (Consumer Financial Protection Bureau, 2016)
`,
  files: {
    "people.csv": `item_id,response,share,n,effective_n
health,Poor,0.0267,6341,4737
health,Fair,0.1299,6341,4737
health,Good,0.3383,6341,4737
health,Very good,0.3958,6341,4737
health,Excellent,0.1094,6341,4737
home,Not at all satisfied,0.0352,6332,4731
home,Not very satisfied,0.0940,6332,4731
home,Somewhat satisfied,0.4269,6332,4731
home,Very satisfied,0.4439,6332,4731
left_over,Never,0.0996,6380,4766
left_over,Rarely,0.1778,6380,4766
left_over,Sometimes,0.2879,6380,4766
left_over,Often,0.2164,6380,4766
left_over,Always,0.2183,6380,4766
patience,$816 now,0.4285,6315,4729
patience,$860 in three months,0.5715,6315,4729
goal,No,0.3662,6318,4703
goal,Yes,0.6338,6318,4703
`,
  },
};
