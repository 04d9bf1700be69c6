export * from './azure-fixtures.ts';
export * from './fleet-of.ts';
export * as capiFixtures from './capi-fixtures.ts';
export * from './edit-of.ts';
export * from './order-of.ts';
