const OPEN = '<think>';
const CLOSE = '</think>';

type Sink = { addText(text: string): void; addReasoning(text: string): void };

/** Splits a leading `<think>` block from streamed content. A tag later in an answer is text. */
export class ThinkTags {
  /** The block as it came, with its tags and the space around it. */
  block = '';
  #state: 'before' | 'inside' | 'after' | 'text' = 'before';
  #held = '';
  readonly #sink: Sink;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  write(chunk: string): void {
    if (this.#state === 'text') return this.#sink.addText(chunk);
    this.#held += chunk;
    if (this.#state === 'before') this.#findOpening();
    if (this.#state === 'inside') this.#findClosing();
    if (this.#state === 'after') this.#skipSpace();
  }

  /** Lets go of what was held back in case it began a tag. */
  flush(): void {
    if (this.#state === 'inside') return this.#sink.addReasoning(this.#consume(this.#held.length));
    this.#sink.addText(this.#held);
    this.#held = '';
    this.#state = 'text';
  }

  #findOpening(): void {
    const start = this.#held.trimStart();
    if (start.startsWith(OPEN)) {
      this.#consume(this.#held.indexOf(OPEN) + OPEN.length);
      this.#state = 'inside';
    } else if (!OPEN.startsWith(start) || this.#held.length > 100) this.flush();
  }

  #findClosing(): void {
    const end = this.#held.indexOf(CLOSE);
    if (end >= 0) {
      this.#sink.addReasoning(this.#consume(end));
      this.#consume(CLOSE.length);
      this.#state = 'after';
      return;
    }
    const bracket = this.#held.lastIndexOf('<');
    const mayClose = bracket >= 0 && CLOSE.startsWith(this.#held.slice(bracket));
    this.#sink.addReasoning(this.#consume(mayClose ? bracket : this.#held.length));
  }

  #skipSpace(): void {
    this.#consume(this.#held.length - this.#held.trimStart().length);
    if (this.#held) this.flush();
  }

  #consume(length: number): string {
    const taken = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    this.block += taken;
    return taken;
  }
}
