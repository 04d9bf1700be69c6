import { randomBytes } from 'node:crypto';
import { type Clock, sleep } from '@rollcall/clock';
import type { ServerInfo, Source } from '@rollcall/model';
import type { Logger } from 'pino';
import { ActivityLog } from './activity/activity-log.ts';
import { Drafts } from './edit/drafts.ts';
import { Editor } from './edit/editor.ts';
import { Reviewer } from './edit/reviewer.ts';
import { Schemas } from './edit/schemas.ts';
import { Catalog } from './objects/catalog.ts';
import { Documents } from './objects/documents.ts';
import { RecordStore } from './records/record-store.ts';
import { StateNamespace } from './records/state-namespace.ts';
import { RollService } from './rolls/roll-service.ts';
import { openSources, type SourceOptions, type Sources } from './sources/sources.ts';
import { StreamHub } from './stream/hub.ts';
import { createTopics } from './stream/topics.ts';
import { VERSION } from './version.ts';

export interface ServiceOptions extends SourceOptions {
  readOnly?: boolean;
  sandbox?: boolean;
  stateNamespace?: string;
}

/** What the routes call. */
export interface Services {
  sources: Sources;
  catalog: Catalog;
  documents: Documents;
  schemas: Schemas;
  editor: Editor;
  drafts: Drafts;
  activity: ActivityLog;
  rolls: RollService;
  hub: StreamHub;
  info(): ServerInfo;
  /** Why the fleet is not yet worth serving, or null. */
  unreadiness(): string | null;
  close(): Promise<void>;
}

const HANDOVER_MS = 1500;

export async function openServices(
  options: ServiceOptions,
  clock: Clock,
  log: Logger,
): Promise<Services> {
  const sources = await openSources(options, clock, log);
  const { home, fleet } = sources;
  const readOnlyReason =
    sources.objectSources[0]?.readOnlyReason ??
    (options.readOnly ? 'This server was started with --read-only.' : null);
  const records = home
    ? new RecordStore(
        new StateNamespace(home.client, options.stateNamespace ?? 'rollcall'),
        clock,
        log,
      )
    : null;
  const ownKey = randomBytes(32);
  const documents = new Documents(sources, () => records?.key.bytes ?? ownKey, readOnlyReason);
  const catalog = new Catalog(sources, clock);
  const rolls = new RollService({ sources, records, readOnlyReason, clock, log });
  const activity = new ActivityLog(records, rolls, clock, log);
  const schemas = new Schemas(documents, sources);
  const hub = new StreamHub(createTopics(sources, catalog, rolls, activity, clock), clock);
  fleet.changed.listen(() => hub.publish());
  // These go out with the fleet's next flush, so that a source is never live before its rows are there.
  for (const change of [sources.changed, records?.changed])
    change?.listen(() => fleet.publishSoon());

  return {
    sources,
    catalog,
    documents,
    schemas,
    activity,
    editor: new Editor(documents, new Reviewer(sources, schemas), activity),
    drafts: new Drafts(documents, activity),
    rolls,
    hub,
    info: () => ({
      version: VERSION,
      sandbox: options.sandbox ?? false,
      readOnly: readOnlyReason !== null,
      azureConnected: options.azure !== undefined,
      workloadAccess: options.workloadAccess ?? false,
      user: home?.user ?? null,
    }),
    unreadiness() {
      fleet.flush();
      return unreadiness(
        sources.objectSources.map((source) => source.status()),
        records?.isSettled ?? true,
      );
    },
    async close() {
      hub.close();
      const handedOver = new AbortController();
      await Promise.race([rolls.close(), sleep(clock, HANDOVER_MS, handedOver.signal)]);
      handedOver.abort();
      records?.close();
      await sources.close();
    },
  };
}

/** One dead source must not keep the others from being served. */
function unreadiness(sources: Source[], recordsSettled: boolean): string | null {
  const loading = sources.find(
    ({ state, lastSuccessAt }) => state === 'connecting' && lastSuccessAt,
  );
  if (loading) return `${loading.name} is still being listed.`;
  const answering = sources.filter(({ state }) => state === 'live' || state === 'stale');
  if (answering.length === 0) return sources[0]?.message ?? 'No source has answered yet.';
  return answering.includes(sources[0] as Source) && !recordsSettled
    ? 'The records are still being listed.'
    : null;
}
