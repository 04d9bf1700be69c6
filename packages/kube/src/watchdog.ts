import type { Clock } from '@rollcall/clock';
import { SilenceError } from './errors.ts';

/** Aborts a request whose server stops sending, which TCP alone can take hours to notice. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #clock: Clock;
  readonly #limitMs: number;
  stop: () => void = () => {};

  constructor(clock: Clock, limitMs: number) {
    this.#clock = clock;
    this.#limitMs = limitMs;
    this.#feed();
  }

  async *guard(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of chunks) {
        this.#feed();
        yield chunk;
      }
    } finally {
      this.stop();
    }
  }

  #feed(): void {
    this.stop();
    this.stop = this.#clock.after(this.#limitMs, () =>
      this.#controller.abort(new SilenceError(this.#limitMs)),
    );
  }
}
