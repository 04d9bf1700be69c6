import { basename } from 'node:path';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const SLOW = /^(install|bench|replicas|waves|drains|(.+-)?rolls)\.test\.ts$/;

function rank({ project, moduleId }: TestSpecification): number {
  return project.name === 'integration' && SLOW.test(basename(moduleId)) ? 0 : 1;
}

/** A fresh clone has no times to go by, and a slow file that starts last leaves workers idle. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
