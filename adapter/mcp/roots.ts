import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/server';

const ANSWER_MS = 5000;

/** Gives the folders that the client says it works in. They are asked for when first needed, and when they change. */
export function followRoots(server: Server): () => Promise<string[]> {
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler('notifications/roots/list_changed', () => {
    roots = undefined;
  });
  return () => {
    roots ??= listRoots(server);
    return roots;
  };
}

async function listRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ANSWER_MS });
    return roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));
  } catch (error) {
    console.error(`reins: the client did not list its roots: ${error}`);
    return [];
  }
}
