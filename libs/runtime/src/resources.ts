export type Resource = {
  /** Rejects while it cannot be used. */
  check?: () => Promise<unknown>;
  close: () => unknown;
};

/** What a service holds open: checked for health, and closed last to first when it stops. */
export class Resources {
  readonly #held: Resource[] = [];

  add(resource: Resource): void {
    this.#held.push(resource);
  }

  async check(): Promise<null> {
    await Promise.all(this.#held.map(async (resource) => resource.check?.()));
    return null;
  }

  async close(): Promise<void> {
    for (const resource of this.#held.splice(0).toReversed()) await resource.close();
  }
}
