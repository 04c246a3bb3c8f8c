/** The page is not ready for the operation; the engine asks again until its time is up. */
export class NotYet extends Error {}

/** Nothing matches so far. The engine also looks for closed shadow roots before it asks again. */
export class Missing extends NotYet {}

/** The rest of a selector belongs to a child frame. */
export class InFrame extends Error {
  constructor(
    readonly frame: string,
    readonly stepsDone: number,
  ) {
    super("the selector continues in a frame");
  }
}
