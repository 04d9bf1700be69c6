import { createHmac, timingSafeEqual } from 'node:crypto';
import type { KubeObject } from '@rollcall/kube';
import { isRecord, text } from '@rollcall/providers';

// A record is a ConfigMap with two keys: `record`, JSON that includes its `format` version, and
// `signature`, an HMAC-SHA256 of the ConfigMap's name and that JSON.

function sign(key: Buffer, name: string, json: string): Buffer {
  return createHmac('sha256', key).update(`record\n${name}\n${json}`).digest();
}

export function seal(key: Buffer, name: string, value: unknown): Record<string, string> {
  const json = JSON.stringify(value);
  return { record: json, signature: sign(key, name, json).toString('hex') };
}

/** Undefined unless Rollcall wrote exactly this record under exactly this name. */
export function unseal(key: Buffer, configMap: KubeObject): Record<string, unknown> | undefined {
  const json = text(configMap, 'data.record') ?? '';
  const given = Buffer.from(text(configMap, 'data.signature') ?? '', 'hex');
  const expected = sign(key, configMap.metadata.name, json);
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
  const value: unknown = JSON.parse(json);
  return isRecord(value) ? value : undefined;
}
