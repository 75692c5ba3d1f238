import * as z from 'zod';
import { Meaning } from './meaning.ts';
import { UsedSecret } from './secret.ts';

/** One element of one document, with the meaning that it had when it was shown. A ref stands for one. */
export const Handle = z.object({ document: z.string(), id: z.number() });
export type Handle = z.infer<typeof Handle>;

export const Locator = z.discriminatedUnion('by', [
  z.object({ by: z.literal(['text', 'label', 'css']), value: z.string() }),
  z.object({ by: z.literal('role'), role: z.string(), name: z.string().optional() }),
  z.object({ by: z.literal('meaning'), meaning: Meaning }),
]);
export type Locator = z.infer<typeof Locator>;

/** What a step or a read is aimed at, once the broker has parsed it and looked up its ref. */
export const Target = z.union([
  z.object({ by: z.literal('ref'), handle: Handle }),
  z.object({ by: z.literal('point'), x: z.number(), y: z.number() }),
  Locator,
]);
export type Target = z.infer<typeof Target>;

/** An element as the model is told of it. */
export const Named = z.object({ role: z.string(), name: z.string(), handle: Handle });
export type Named = z.infer<typeof Named>;

/** The authority that every command on a tab carries. The worker checks it before each read and each input event. */
export const Permit = z.object({
  lease: z.string(),
  epoch: z.string(),
  expiresAt: z.number(),
  /** The command was sent ahead, and waits for the step that is running. */
  afterStep: z.boolean().optional(),
  /** The origins that may be read and acted on; `null` is any http(s) origin. */
  origins: z.array(z.string()).nullable(),
  /** Loopback ports where an agent could approve itself: DSH's page and the inspector. */
  guardedPorts: z.array(z.number()),
  /** In the agent's own browser, the file: addresses of the conversation's workspace. */
  folders: z.array(z.string()).optional(),
  secrets: z.array(UsedSecret).optional(),
});
export type Permit = z.infer<typeof Permit>;
