const INPUT = Symbol.for("sondage.input-error");

/**
 * Something the user can mend. The message is shown as it is, with no stack trace, so it names the place, the fault
 * and the remedy.
 */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly [INPUT] = true;
  /** Where the fault lies within the value being checked, such as `["items", 2, "show_if"]`. */
  readonly path: readonly PropertyKey[] | undefined;

  constructor(message: string, options: { path?: readonly PropertyKey[]; cause?: unknown } = {}) {
    super(message, options);
    this.path = options.path;
  }
}

/** Recognises the error across duplicate installs of this package. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && INPUT in error;
}

/** Runs a check on part of a value, and prefixes the path of any `InputError` with that part's. */
export function within<T>(path: readonly PropertyKey[], check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(error.message, { path: [...path, ...(error.path ?? [])], cause: error });
  }
}
