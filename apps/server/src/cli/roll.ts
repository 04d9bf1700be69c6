import { randomUUID } from 'node:crypto';
import { type Clock, sleep, systemClock } from '@rollcall/clock';
import type { Pool, Roll, RollCheck, RollPlan, RollRequest } from '@rollcall/model';
import { readMapping } from './config-file.ts';
import { complain, writeOutput } from './process.ts';
import { Client, ServerError } from './roll/client.ts';
import { poolIdsOf, requestOf } from './roll/request.ts';
import { checksText, planText, progressText } from './roll/text.ts';
import type { Settings } from './settings.ts';
import { UsageError } from './usage-error.ts';

interface Outcome {
  code: number;
  plan?: RollPlan;
  roll?: Roll;
}

const EXIT_CODES = { passed: 0, stopped: 1, unfinished: 3 };
const MET = 'Nothing is left to roll.\n';
const POLL_MS = 2000;
/** A roll may be replacing the very nodes that the server runs on. */
const OUTAGE_LIMIT_MS = 15 * 60_000;

/** For people, on standard error, so that standard output holds only the result. */
const tell = (text: string): void => void process.stderr.write(text);

export async function roll(settings: Settings): Promise<number> {
  if (settings.output === 'csv') throw new UsageError('--output must be table or json here.');
  const client = new Client(settings.server, settings['token-file']);
  const begun: Outcome = settings.follow
    ? {
        code: EXIT_CODES.passed,
        roll: await client.send<Roll>(`rolls/${encodeURIComponent(settings.follow)}`),
      }
    : await start(client, settings);
  const waits =
    settings.wait || settings.follow !== undefined || settings['wait-minutes'] !== undefined;
  const limitMs = (settings['wait-minutes'] ?? Infinity) * 60_000;
  const { code, ...result } =
    begun.roll && waits
      ? { ...begun, ...(await follow(client, begun.roll, limitMs, systemClock)) }
      : begun;
  if (settings.output === 'json')
    await writeOutput(`${JSON.stringify({ plan: null, roll: null, ...result }, null, 2)}\n`);
  else if (result.roll) await writeOutput(`Roll ${result.roll.id} ${progressText(result.roll)}`);
  return code;
}

async function start(client: Client, settings: Settings): Promise<Outcome> {
  const path = settings['request-file'];
  const file = path ? ((await readMapping(path, 'The request file')) as Partial<RollRequest>) : {};
  const pools =
    settings.pool.length > 0 ? (await client.send<{ items: Pool[] }>('pools')).items : [];
  const request = requestOf(settings, file, poolIdsOf(settings.pool, pools));
  const plan = await client.send<RollPlan>('rolls/plan', request);
  const isMet = isGoalMet(plan, request.acknowledge);
  if (settings.output === 'table')
    await writeOutput(isMet ? `${planText({ ...plan, checks: [] })}${MET}` : planText(plan));
  const isRefused = !isMet && plan.checks.some(({ level }) => level === 'refuse');
  if (settings['plan-only'])
    return { plan, code: isRefused ? EXIT_CODES.stopped : EXIT_CODES.passed };
  // Sent even if refused: an earlier run's roll is what refuses a second run's plan.
  const headers = { 'idempotency-key': settings['idempotency-key'] ?? randomUUID() };
  try {
    const started = await client.send<Roll>(
      'rolls',
      { ...request, resolved: plan.resolved },
      headers,
    );
    tell(`${client.url}/rolls/${started.id}\n`);
    return { plan, roll: started, code: started.finishedAt ? codeOf(started) : EXIT_CODES.passed };
  } catch (error) {
    if (!(error instanceof ServerError) || error.checks.length === 0) throw error;
    if (isMet) return { plan, code: EXIT_CODES.passed };
    if (!isRefused && error.status !== 422) tell(checksText(error.checks, plan.pools));
    complain(error.message.replace('listed in "acknowledge"', 'accepted with --acknowledge'));
    return { plan: { ...plan, checks: error.checks }, code: EXIT_CODES.stopped };
  }
}

/** A pipeline that patches every week must not fail in a week with no new image. */
function isGoalMet({ leftOut = [], checks }: RollPlan, accepted: string[] = []): boolean {
  const isEmpty = ({ code, poolId }: RollCheck): boolean => code === 'nothing-to-roll' && !poolId;
  const isAccepted = ({ level, code }: RollCheck): boolean =>
    level === 'ok' || (level === 'warn' && accepted.includes(code));
  return (
    leftOut.some(({ why }) => why === 'done') &&
    checks.some(isEmpty) &&
    checks.every((check) => isEmpty(check) || isAccepted(check))
  );
}

function codeOf({ state }: Roll): number {
  return state === 'succeeded' ? EXIT_CODES.passed : EXIT_CODES.stopped;
}

async function follow(
  client: Client,
  first: Roll,
  limitMs: number,
  clock: Clock,
): Promise<Outcome> {
  const endsAt = clock.now() + limitMs;
  let [latest, said, answeredAt] = [first, '', clock.now()];
  while (!latest.finishedAt) {
    if (said !== progressText(latest)) tell((said = progressText(latest)));
    if (clock.now() >= endsAt) {
      complain(`The roll goes on. Follow it with --follow ${latest.id}.`);
      return { roll: latest, code: EXIT_CODES.unfinished };
    }
    await sleep(clock, POLL_MS);
    try {
      latest = await client.send<Roll>(`rolls/${latest.id}`);
      answeredAt = clock.now();
    } catch (error) {
      // A server that has just started has yet to find the roll.
      const mayPass = error instanceof ServerError && error.status !== 401 && error.status !== 403;
      if (!mayPass || clock.now() - answeredAt > OUTAGE_LIMIT_MS) throw error;
    }
  }
  return { roll: latest, code: codeOf(latest) };
}
