import { expect, test } from 'vitest';
import { count, httpsOnly, imageVersion, matchesText, plural, shortPoolName } from './words.ts';

test('an unknown count is a question mark, and zero is zero', () => {
  expect([null, 0, 2791].map(count)).toEqual(['?', '0', '2,791']);
  expect([null, 1, 2].map((n) => plural(n, 'pool'))).toEqual(['? pools', '1 pool', '2 pools']);
});

test('only https addresses become links', () => {
  expect(httpsOnly('https://portal.example/#a')).toBe('https://portal.example/#a');
  for (const url of ['javascript:alert(1)', 'http://a.example', '//a.example', '/pools', null]) {
    expect(httpsOnly(url)).toBeNull();
  }
});

test('a filter needs every word, in any field and any case', () => {
  expect(matchesText(' PROD  west ', ['prod-a', null, 'westeurope'])).toBe(true);
  expect(matchesText('prod north', ['prod-a', 'westeurope'])).toBe(false);
});

test("a pool loses its cluster's name only as a whole prefix", () => {
  const short = (name: string) => shortPoolName({ name, clusterName: 'dev' });
  expect(['dev-workers', 'devices', 'dev'].map(short)).toEqual(['workers', 'devices', 'dev']);
});

test("an image's version keeps the words that follow its number", () => {
  const images = ['ubuntu-2404 2026.11.2', 'Ubuntu 24.04.3 LTS', 'flatcar latest', 'custom'];
  expect(images.map(imageVersion)).toEqual(['2026.11.2', '24.04.3 LTS', 'latest', 'custom']);
});
