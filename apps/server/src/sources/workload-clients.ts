import type { Clock } from '@rollcall/clock';
import { hasStatus, KubeClient, KubeError, type KubeContext } from '@rollcall/kube';

interface Loan {
  client: Promise<KubeClient>;
  users: number;
  cancelLinger: () => void;
}

// Longer than the runner's slowest round, so that a drain keeps its connection.
const LINGER_MS = 10_000;

/** Connections for single requests to workload clusters, kept for as long as they are in use. */
export class WorkloadClients {
  readonly #clock: Clock;
  readonly #loans = new Map<string, Loan>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** `act` is run again if a kept credential is refused, since the Secret may hold a newer one. */
  async use<Result>(
    clusterId: string,
    readContext: () => Promise<KubeContext>,
    act: (client: KubeClient) => Promise<Result>,
  ): Promise<Result> {
    const kept = this.#loans.get(clusterId);
    const loan = kept ?? {
      client: readContext().then((context) => new KubeClient(context, this.#clock)),
      users: 0,
      cancelLinger: () => {},
    };
    this.#loans.set(clusterId, loan);
    loan.users++;
    loan.cancelLinger();
    let client: KubeClient | undefined;
    try {
      return await act((client = await loan.client));
    } catch (error) {
      const isRefused = hasStatus(error, 401);
      if (!client || isRefused || !(error instanceof KubeError)) this.#retire(clusterId, loan);
      if (kept && isRefused) return await this.use(clusterId, readContext, act);
      throw error;
    } finally {
      if (--loan.users === 0) this.#rest(clusterId, loan);
    }
  }

  close(): void {
    for (const [clusterId, loan] of this.#loans) this.#close(clusterId, loan);
  }

  #rest(clusterId: string, loan: Loan): void {
    const close = (): void => this.#close(clusterId, loan);
    if (this.#loans.get(clusterId) !== loan) return close();
    loan.cancelLinger = this.#clock.after(LINGER_MS, close);
  }

  #retire(clusterId: string, loan: Loan): void {
    if (this.#loans.get(clusterId) === loan) this.#loans.delete(clusterId);
  }

  #close(clusterId: string, loan: Loan): void {
    this.#retire(clusterId, loan);
    loan.cancelLinger();
    loan.client.then((client) => client.close()).catch(() => {});
  }
}
