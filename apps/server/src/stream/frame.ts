import { constants, deflateRawSync } from 'node:zlib';

export type EventName = 'snapshot' | 'change' | 'heartbeat' | 'signed-out';

/** One event, serialised and compressed at most once however many viewers get it. */
export class Frame {
  readonly plain: Buffer;
  #deflated: Buffer | undefined;

  constructor(event: EventName, data: unknown) {
    this.plain = Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  }

  /** Whole deflate blocks that refer to nothing before them, so they can follow any others. */
  get deflated(): Buffer {
    return (this.#deflated ??= Buffer.from(
      deflateRawSync(this.plain, { finishFlush: constants.Z_SYNC_FLUSH }),
    ));
  }
}
