import { expect, test } from 'vitest';
import { failureOf, parseAzureError } from './failure.ts';

test.each([
  [404, 'ResourceGroupNotFound', true, 'missing'],
  [404, 'ResourceGroupNotFound', false, 'failed'],
  [404, 'SubscriptionNotFound', true, 'refused'],
  [404, null, true, 'refused'],
  [503, null, true, 'failed'],
])('%d %s (first page: %s) is %s', (status, code, isFirstPage, kind) => {
  expect(failureOf(status, { code, message: '' }, isFirstPage).kind).toBe(kind);
});

test('a token that a reply repeats is hidden', () => {
  const body = JSON.stringify({ message: 'Sent opaque-1 and\neyJhbGciOiJSUzI1NiJ9.e30.c2ln' });
  expect(parseAzureError(body, 'opaque-1').message).toBe('Sent [hidden] and [hidden]');
});

test.each(['<html>', 'null', ''])('the body %j says nothing', (body) => {
  expect(parseAzureError(body)).toEqual({ code: null, message: '' });
});
