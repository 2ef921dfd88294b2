export const count = (n: number): string => n.toLocaleString("en-US");
/** As core's `counted`, which would bring zod into the page. */
export const plural = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

/** `show_if` is written "Show if". */
export const sentence = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, " ");

export const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
