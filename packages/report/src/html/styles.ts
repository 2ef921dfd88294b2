/** The report's colours and type, in light and dark. Every rule but the palette is scoped to `.report`. */
export const reportStyles = `
:root {
  color-scheme: light dark;
  --paper: #fbfaf7; --card: #fff; --ink: #1f2428; --muted: #5a626a; --rule: #e3e1da; --wash: #f2f0ea;
  --good: #1d7048; --caution: #8f5a00; --bad: #b3321f; --neutral: #5a626a;
  --s0: #1f62a8; --s1: #b4530a; --s2: #1d7048; --s3: #8348a3; --s4: #5a626a; --s5: #b02a63;
  background: var(--paper); color: var(--ink);
  font: 16px/1.5 system-ui, -apple-system, "Segoe UI", Inter, sans-serif;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #15181b; --card: #1d2125; --ink: #e7e6e1; --muted: #a2aab1; --rule: #32383e; --wash: #252a2f;
    --good: #63c595; --caution: #e5b154; --bad: #f38b7a; --neutral: #a2aab1;
    --s0: #74b0ee; --s1: #f0a060; --s2: #63c595; --s3: #c39ae0; --s4: #a2aab1; --s5: #f08ab5;
  }
}
.report, .report * { box-sizing: border-box; print-color-adjust: exact; }
.report { overflow-wrap: break-word; }
.report h1 { font-size: 2rem; line-height: 1.2; letter-spacing: -.02em; margin: .2rem 0 .6rem; }
.report h2 { font-size: 1.3rem; letter-spacing: -.01em; margin: 2.8rem 0 .3rem; }
.report h3 { font-size: 1rem; margin: 0; }
.report p { margin: .5rem 0; white-space: pre-line; }
.report a { color: var(--s0); }
.report ul { margin: .5rem 0; padding-left: 1.2rem; }
.report li { margin: .25rem 0; }
.report .kind { color: var(--muted); font-size: .8rem; letter-spacing: .08em; text-transform: uppercase; margin: 0; }
.report .note, .report .notice, .report footer, .report figcaption { color: var(--muted); font-size: .875rem; }
.report h3 + .note { margin-top: .1rem; }
.report footer { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
.report nav { display: flex; flex-wrap: wrap; gap: .3rem 1.2rem; margin-top: 1.2rem; font-size: .875rem; }

.report .callout {
  margin: 1.2rem 0; padding: 1rem 1.2rem; border-radius: 8px; border-left: 4px solid var(--tone);
  background: color-mix(in srgb, var(--tone) 7%, var(--card));
}
.report .callout strong { display: block; color: var(--tone); font-size: 1.15rem; line-height: 1.35; }
.report .callout.neutral strong { color: var(--ink); }
.report .callout p:last-child { margin-bottom: 0; }
.report .good { --tone: var(--good); } .report .caution { --tone: var(--caution); }
.report .bad { --tone: var(--bad); } .report .neutral { --tone: var(--neutral); }
.report .facts { display: flex; flex-wrap: wrap; gap: .8rem 2.4rem; margin: 1.2rem 0; }
.report dt { color: var(--muted); font-size: .8rem; }
.report dd { margin: 0; font-size: 1.1rem; font-weight: 600; }

.report article {
  margin: 1rem 0; padding: 1rem 1.2rem; background: var(--card); border: 1px solid var(--rule); border-radius: 8px;
  break-inside: avoid;
}
.report details { margin: .5rem 0; }
.report summary { cursor: pointer; color: var(--muted); font-size: .875rem; }
.report .warnings { font-size: .9rem; }
.report .warnings summary { color: var(--caution); font-weight: 600; }
.report pre { margin: .5rem 0; padding: .8rem; background: var(--wash); border-radius: 6px; font-size: .8rem; white-space: pre-wrap; }
.report blockquote { margin: .7rem 0; padding-left: .9rem; border-left: 2px solid var(--rule); }
.report blockquote p { margin: 0; }
.report cite { color: var(--muted); font-size: .8rem; font-style: normal; }
.report .turn { display: grid; grid-template-columns: 9rem minmax(0, 1fr); gap: 0 1rem; padding: .45rem .6rem; border-radius: 6px; }
.report .turn p { margin: 0; }
.report .turn.moderator { background: var(--wash); margin-top: .6rem; }
.report .turn:target { outline: 2px solid var(--s0); }

.report .scroll { overflow-x: auto; margin: .7rem 0; }
.report table { border-collapse: collapse; width: 100%; font-size: .875rem; }
.report th, .report td { padding: .35rem 1rem .35rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--rule); }
.report th { color: var(--muted); font-weight: 600; vertical-align: bottom; }
.report :is(th, td):last-child { padding-right: 0; }
.report .figure { text-align: right; font-variant-numeric: tabular-nums; }
.report .figure + :not(.figure) { padding-left: .8rem; }
.report td.figure { white-space: nowrap; }

.report figure { margin: .8rem 0; font-size: .875rem; }
.report .s0 { --series: var(--s0); } .report .s1 { --series: var(--s1); } .report .s2 { --series: var(--s2); }
.report .s3 { --series: var(--s3); } .report .s4 { --series: var(--s4); } .report .s5 { --series: var(--s5); }
.report .dot { display: inline-block; width: 9px; height: 9px; border-radius: 50%; background: var(--series); }
.report :is(.s1, .s4) > .dot, .report :is(.s1, .s4) .track .dot { border-radius: 1px; }
.report :is(.s2, .s5) > .dot, .report :is(.s2, .s5) .track .dot { border-radius: 1px; rotate: 45deg; }
.report .legend { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-bottom: .4rem; color: var(--muted); }
.report .legend .dot { margin-right: .4rem; }

.report .intervals { --label: 32%; --value: 4.8rem; }
.report .plot { position: relative; margin-bottom: 1.7rem; }
.report .rules { position: absolute; inset: 0 var(--value) 0 var(--label); }
.report .rules span { position: absolute; height: 100%; border-left: 1px solid var(--rule); }
.report .rules .reference { border-left: 1px dashed var(--muted); }
.report .rules b { position: absolute; top: 100%; translate: -50% 2px; color: var(--muted); font-size: .75rem; font-weight: 400; white-space: nowrap; }
.report .heading { position: relative; padding: .5rem 0 .1rem; font-weight: 600; }
.report .row { position: relative; display: grid; grid-template-columns: var(--label) 1fr; align-items: center; padding: .2rem 0; }
.report .label { padding-right: 1rem; line-height: 1.25; }
.report .heading ~ .row .label { padding-left: .8rem; }
.report .lane { display: grid; grid-template-columns: 1fr var(--value); align-items: center; height: 1.15rem; }
.report .lane span { text-align: right; font-size: .8rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
.report .lane:not(:only-child) span { color: var(--series); }
.report .track { position: relative; height: 100%; }
.report .track i { position: absolute; top: 50%; translate: 0 -50%; background: var(--series); }
.report .track .dot { translate: -50% -50%; }
.report .track .range { height: 2px; }
.report .track .bar { height: 80%; border-radius: 0 2px 2px 0; opacity: .4; }
.report .intervals figcaption { margin: -.3rem var(--value) 0 var(--label); text-align: center; font-size: .8rem; }

.report svg { max-width: 100%; }
.report svg text { fill: var(--muted); font-size: 12px; }
.report svg path { stroke: var(--rule); }
.report svg .reference { stroke: var(--muted); stroke-dasharray: 4 4; }
.report svg polyline { fill: none; stroke: var(--series); stroke-width: 2; }
.report svg circle { fill: var(--series); opacity: .8; }

@media (max-width: 36rem) {
  .report h1 { font-size: 1.5rem; }
  .report article { padding: .8rem; }
  .report .intervals { --label: 34%; --value: 4rem; font-size: .8rem; }
  .report .rules span:nth-child(even) b { display: none; }
  .report .turn { grid-template-columns: minmax(0, 1fr); }
  .report table:has(th:nth-child(5)) td:not(.figure, :empty) { min-width: 6.5rem; }
}`;
