import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  parseDocument,
  Scalar,
  type ScalarTag,
  type Tags,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isRecord } from "./schema.ts";

export type Path = readonly (string | number)[];

/** Writes numbers and truth values as they were typed, since `007` or `1.50` may be a label. */
function asTyped(tags: Tags): Tags {
  return (tags as ScalarTag[]).map((tag) => {
    if (!/:(int|float|bool)$/.test(tag.tag)) return tag;
    return { ...tag, stringify: (node, ...rest) => node.source ?? tag.stringify!(node, ...rest) };
  });
}

const parse = (text: string): Document => parseDocument(text, { stringKeys: true, merge: true, customTags: asTyped });

const JSON_STYLE = { collectionStyle: "flow", defaultStringType: "QUOTE_DOUBLE", doubleQuotedAsJSON: true } as const;

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value && Object.hasOwn(value, step) ? (value as never)[step] : undefined), root);
}

/** A number that keeps the digits that were typed for it. */
export function typedNumber(text: string): Scalar {
  return Object.assign(new Scalar(Number(text)), { source: text });
}

/**
 * A study file's text, read for the forms. Each edit gives the new text, changed only at that place: comments, order,
 * anchors and keys that no form shows all stay.
 */
export class Draft {
  readonly value: unknown;
  /** The text holds no keys and values that can be read, so only the text itself can be edited. */
  readonly broken: boolean;
  private readonly document: Document;
  private readonly wrapped: boolean;

  /** With `under`, a file that holds only a part of a study is read as if that part stood under its key. */
  constructor(
    readonly text: string,
    private readonly json = false,
    private readonly under?: string,
  ) {
    this.document = parse(text);
    const { contents } = this.document;
    this.wrapped = under !== undefined && isMap(contents) && !contents.has(under);
    if (this.wrapped) this.document.contents = this.document.createNode({ [under!]: contents });
    try {
      this.value = this.document.toJS({ maxAliasCount: 10_000 });
      this.broken = this.document.errors.length > 0 || !isMap(this.document.contents);
    } catch {
      this.broken = true;
    }
  }

  /** The comment that stands alone at the top of the file, such as an import's list of what it left out. */
  get preface(): string | undefined {
    return this.document.commentBefore?.trim();
  }

  /** The draft after an edit, for making another. */
  with(text: string): Draft {
    return new Draft(text, this.json, this.under);
  }

  get(path: Path): unknown {
    return valueAt(this.value, path) ?? undefined;
  }

  /** The value at a path with its comments and its numbers as typed, to `set` again later. */
  copy(path: Path): unknown {
    const document = this.document.clone();
    releaseAnchors(document, document.contents);
    return document.getIn(path, true) ?? this.get(path);
  }

  /** The plain value at a path, as it was typed. */
  typed(path: Path): string {
    const node = this.document.getIn(path, true);
    const value = this.get(path) ?? "";
    return isScalar(node) && typeof value !== "string" ? node.source! : String(value);
  }

  /** In the file's order, which an object loses for keys such as 18. */
  keys(path: Path): string[] {
    const node = this.document.getIn(path, true);
    const written = isMap(node) ? node.items.map(({ key }) => String(key)) : [];
    const value = this.get(path);
    const all = isRecord(value) ? Object.keys(value) : [];
    return [...new Set([...written.filter((key) => all.includes(key)), ...all])];
  }

  set(path: Path, value: unknown): string {
    return this.edit(path.slice(0, -1), (parent, document) => {
      const old = parent.get(path.at(-1), true);
      const node = isNode(value) ? value.clone() : document.createNode(value);
      if (isNode(old)) {
        const { comment, commentBefore, spaceBefore } = old;
        Object.assign(node, { comment, commentBefore, spaceBefore }, isScalar(old) && { anchor: old.anchor });
        if (isCollection(old)) releaseAnchors(document, old);
        if (isScalar(old) && isScalar(node) && old.type?.startsWith("BLOCK") && node.value) node.type = old.type;
      }
      parent.set(path.at(-1), node);
    });
  }

  remove(...paths: Path[]): string {
    const [path, ...rest] = paths.filter((each) => valueAt(this.value, each) !== undefined);
    if (!path) return this.text;
    const text = this.edit(path.slice(0, -1), (parent, document) => {
      releaseAnchors(document, parent.get(path.at(-1), true));
      parent.delete(path.at(-1));
    });
    return rest.length > 0 ? this.with(text).remove(...rest) : text;
  }

  insert(path: Path, index: number, ...values: unknown[]): string {
    if (this.get(path) === undefined) return this.set(path, values);
    return this.edit(path, (list, document) => {
      (list as YAMLSeq).items.splice(index, 0, ...values.map((value) => document.createNode(value)));
    });
  }

  /** Copies a list's entry to the place after it. */
  duplicate(path: Path, index: number): string {
    return this.edit(path, (list) => {
      const copy = (list.get(index, true) as Scalar).clone() as Scalar;
      visit(copy, { Value: (_, node) => void delete node.anchor });
      (list as YAMLSeq).items.splice(index + 1, 0, copy);
    });
  }

  move(path: Path, from: number, to: number): string {
    return this.edit(path, (parent, document) => {
      const items: unknown[] = parent.items;
      // An anchor has to come before its aliases.
      releaseAnchors(document, items[Math.min(from, to)]);
      items.splice(to, 0, ...items.splice(from, 1));
    });
  }

  rename(path: Path, name: string): string {
    return this.edit(path.slice(0, -1), (parent) => {
      const pair = (parent as YAMLMap<Scalar>).items.find(({ key }) => key.value === path.at(-1));
      if (pair) pair.key.value = name;
    });
  }

  /** Moves a value into the one entry of a new list, which takes its place under another name. */
  nest(path: Path, name: string, entry: object): string {
    return this.edit(path.slice(0, -1), (parent, document) => {
      const pair = (parent as YAMLMap<Scalar>).items.find(({ key }) => key.value === path.at(-1))!;
      pair.value = document.createNode([{ ...entry, [path.at(-1)!]: pair.value }]);
      pair.key.value = name;
    });
  }

  /** Changes the list or map at a path. One that is absent is made, and one that is shared gets its own copy. */
  private edit(path: Path, change: (parent: YAMLMap | YAMLSeq, document: Document) => void): string {
    const document = this.document.clone();
    let parent = document.contents as YAMLMap | YAMLSeq;
    for (const [index, step] of path.entries()) {
      if (!isCollection(parent.get(step, true))) {
        const shared = this.get(path.slice(0, index + 1));
        const blank = typeof path[index + 1] === "number" ? [] : {};
        parent.set(step, document.createNode(typeof shared === "object" ? shared : blank));
      }
      parent = parent.get(step) as YAMLMap | YAMLSeq;
    }
    if (isMap(parent)) takeInMerged(document, parent, this.get(path) as object);
    // `{}` and `[]` are the only way to write an empty one, and no sign that it should stay on one line.
    if (parent.items.length === 0) parent.flow = false;
    change(parent, document);
    if (this.wrapped) document.contents = document.get(this.under) as YAMLMap;
    if (!this.json) return document.toString({ lineWidth: 0, flowCollectionPadding: false });
    return document.toString({
      ...JSON_STYLE,
      defaultKeyType: "QUOTE_DOUBLE",
      doubleQuotedMinMultiLineLength: Infinity,
    });
  }
}

/** Writes out the keys that a map merges in with `<<`, so that they can be renamed and removed like its own. */
function takeInMerged(document: Document, map: YAMLMap, value: object): void {
  const own = map.items.filter(({ key }) => (key as Scalar).source !== "<<");
  if (own.length === map.items.length) return;
  map.items = own;
  for (const [key, each] of Object.entries(value)) if (!map.has(key)) map.add(document.createPair(key, each));
}

/** Gives every alias of an anchor within a node its own copy, so that the node can go. */
function releaseAnchors(document: Document, node: unknown): void {
  if (!isNode(node)) return;
  const anchors = new Set<string | undefined>();
  visit(node, { Value: (_, each) => void anchors.add(each.anchor) });
  visit(document, {
    Alias: (_, alias) => (anchors.has(alias.source) ? document.createNode(alias.toJS(document)) : undefined),
  });
}
