// The studio's API, over HTTP from the process that serves it. A job returns an address under /api.
import { startStudio } from "../../apps/studio/dist/index.js";
import { measure as measureWork } from "./measure.mjs";
import { onRun, studyFile } from "./studies.mjs";

let studio;

export async function measure(address) {
  studio ??= await startStudio({ workspace: process.cwd(), env: {} });
  const [origin, token] = studio.url.split("#token=");
  return measureWork(async () => {
    const response = await fetch(`${origin}api/${address}`, { headers: { authorization: `Bearer ${token}` } });
    const body = await response.text();
    if (!response.ok) throw new Error(body);
  });
}

export const close = () => studio?.close();

const get = (address) => onRun((run, n) => `${address}&study=${studyFile(n)}&run=${run}`);

export const jobs = {
  "check a study": get("study/check?"),
  "preview the last item": get("study/prompts?id=why"),
  "forecast a rerun": get("run/forecast?"),
  "open a run": get("results?"),
  report: get("results/report?"),
  "estimate by subgroup": get("results/subgroups?by=gender&level=Male&level=Female"),
  "open the answers": get("results/answers?table=responses"),
  "filter the answers": get("results/answers?table=responses&is.item_id=first&is.gender=Female"),
  "search the answers": get("results/answers?table=responses&search=trust"),
  "open one prompt": get("results/answer?table=responses&index=2900"),
  "export to CSV": get("results/download?what=table&table=responses&format=csv"),
};
