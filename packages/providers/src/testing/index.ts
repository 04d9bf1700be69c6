export * from './azure-fixtures.ts';
export * from './fleet-of.ts';
