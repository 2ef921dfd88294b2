import { createRoot } from "react-dom/client";
import { SWRConfig } from "swr";
import { Route, Switch, useSearchParams } from "wouter";
import { takeToken } from "./api.ts";
import { Editor } from "./editor/editor.tsx";
import { Home } from "./home/home.tsx";
import { ComparePage, RunPage } from "./results/pages.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/form.css";
import "./styles/results.css";

function StudyPage({ params }: { params: { step: string } }) {
  const study = useSearchParams()[0].get("study") ?? "";
  return <Editor key={study} study={study} step={params.step} />;
}

takeToken();
// Opening a new launch's link in an old tab changes only the fragment.
addEventListener("hashchange", () => takeToken() && location.reload());

createRoot(document.getElementById("studio")!).render(
  <SWRConfig value={{ revalidateOnFocus: false, shouldRetryOnError: false, dedupingInterval: 0 }}>
    <Switch>
      <Route path="/study/:step" component={StudyPage} />
      <Route path="/run" component={RunPage} />
      <Route path="/compare" component={ComparePage} />
      <Route component={Home} />
    </Switch>
  </SWRConfig>,
);
