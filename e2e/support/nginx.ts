import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { toolPath } from './tools.ts';

export { freePort } from '../../apps/sandbox/src/control-plane/ports.ts';

export const NGINX = toolPath('nginx');

export interface Nginx {
  /** Where its access and error logs go. */
  logFile: string;
  stop(): Promise<void>;
}

/** Passes `publicUrl` on to `upstream`. Buffering, timeouts and headers are left at their defaults. */
export async function startNginx(publicUrl: string, upstream: string): Promise<Nginx> {
  const { host, pathname } = new URL(publicUrl);
  const folder = await mkdtemp(join(tmpdir(), 'rollcall-nginx-'));
  const logFile = join(folder, 'nginx.log');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  await writeFile(
    join(folder, 'nginx.conf'),
    `daemon off;
    master_process off;
    ${process.getuid?.() === 0 ? 'user root;' : ''}
    pid ${folder}/pid;
    events {}
    http {
      access_log ${logFile};
      ${temporary.map((name) => `${name}_temp_path ${folder}/${name};`).join('\n')}
      server {
        listen ${host};
        location ${pathname}/ { proxy_pass ${new URL(upstream).origin}; }
      }
    }`,
  );
  const child = spawn(NGINX ?? 'nginx', ['-p', folder, '-e', logFile, '-c', 'nginx.conf'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const closed = once(child, 'close');
  while (!(await fetch(`${publicUrl}/healthz`).catch(() => null))) {
    if (child.exitCode !== null) throw new Error(`nginx stopped early. See ${logFile}.`);
    await setTimeout(50);
  }
  return {
    logFile,
    async stop() {
      child.kill();
      await closed;
      await rm(folder, { recursive: true });
    },
  };
}
