export type Stage = 'triage' | 'extract';

export interface ModelRequest {
  stage: Stage;
  system: string;
  prompt: string;
  /** The JSON Schema of the reply. */
  schema: object;
  /** A reply that this refuses is a failed attempt: it is not remembered, and its source stays queued. */
  accepts?: (reply: unknown) => boolean;
}

/** Calls are metered, capped and retried, and a request that was answered once is not paid for again. */
export interface Model {
  /** The most that `system` and `prompt` may hold together. */
  maxInputCharacters: number;
  /** Resolves to the parsed reply. A rejection is for the queue to handle: let it pass. */
  ask(request: ModelRequest): Promise<unknown>;
}
