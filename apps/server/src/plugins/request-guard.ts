import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { ProblemError } from '../problem.ts';

export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, '$1').toLowerCase();
  return bare === 'localhost' || bare === '::1' || (isIP(bare) === 4 && bare.startsWith('127.'));
}

/**
 * Whoever reaches this server acts with its kubeconfig. A page on another site can make the user's
 * browser reach it, directly or by pointing its own name at 127.0.0.1, so both are refused.
 */
export function refusalOf(method: string, headers: IncomingHttpHeaders): ProblemError | null {
  const own = URL.parse(`http://${headers.host}`);
  if (!own || !isLoopback(own.hostname) || own.username) {
    return new ProblemError(403, 'The Host header must be localhost or a loopback address.');
  }
  if (headers.origin !== undefined && URL.parse(headers.origin)?.origin !== own.origin) {
    return new ProblemError(403, 'Requests from another origin are refused.');
  }
  const isWrite = !['GET', 'HEAD', 'OPTIONS'].includes(method);
  if (isWrite && !/^application\/json\s*(;|$)/i.test(headers['content-type'] ?? '')) {
    return new ProblemError(415, 'Writes need the header "Content-Type: application/json".');
  }
  return null;
}

export function guardRequests(app: FastifyInstance): void {
  app.addHook('onRequest', async ({ method, headers }) => {
    const refusal = refusalOf(method, headers);
    if (refusal) throw refusal;
  });
  // Pause, resume and cancel need the content type, but have nothing to say in a body.
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'string' },
    (request, body: string, done) => {
      if (body === '') done(null, undefined);
      else void parseJson(request, body, done);
    },
  );
}
