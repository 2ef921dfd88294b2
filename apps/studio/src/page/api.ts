import { useState } from "react";
import useSWR, { type SWRConfiguration, type SWRResponse } from "swr";

const TOKEN = "sondage-token";
const GONE = "The studio is not answering. Start it again with “sondage studio”, and open the link that it gives.";
const STALE = "This page is not from the running studio. Open the link that “sondage studio” gave.";

type Query = Record<string, string | string[] | number | undefined>;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Moves the launch's token from the address bar into this origin's storage, where other tabs find it. */
export function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  // What an earlier launch on this port left may be of another folder.
  if (token !== localStorage.getItem(TOKEN)) localStorage.clear();
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function address(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, `${each}`]));
  return `${path}?${new URLSearchParams(pairs)}`;
}

async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem(TOKEN)}` };
  const response = await fetch(`/api${url}`, { ...init, headers }).catch(() => {
    throw new ApiError(GONE);
  });
  if (response.ok) return response;
  throw new ApiError(response.status === 401 ? STALE : await response.text(), response.status);
}

export const get = async <T>(url: string): Promise<T> => (await request(url)).json();

/** Sends a file as it is, and anything else as JSON. */
export async function send<T>(url: string, content: object = {}, init: RequestInit = {}): Promise<T> {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  return (await request(url, { method: "POST", body, ...init })).json();
}

export async function download(url: string): Promise<void> {
  const response = await request(url);
  const href = URL.createObjectURL(await response.blob());
  const name = response.headers.get("content-disposition")!.split("=")[1];
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Loads an address, or nothing for `null`. The last answer stays on screen while the next one loads. */
export function useApi<T>(url: string | null, options?: SWRConfiguration<T>): SWRResponse<T, Error> {
  return useSWR<T, Error>(url, get<T>, { keepPreviousData: true, ...options });
}

/** Tracks something that the user set going: whether it is under way, and why it failed. */
export function useAction(): { busy: boolean; error?: Error; act: (work: () => Promise<unknown>) => void } {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  function act(work: () => Promise<unknown>): void {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  }
  return { ...state, act };
}
