import * as z from 'zod';
import { MAX_PROFILE_NAME } from '../../runtime/common/profile-name.ts';
import { ApprovalMode } from '../../runtime/protocol/client-link.ts';
import { MAX_PAGE_CHARS } from '../../runtime/protocol/companion-link.ts';

const on = z.boolean().default(true);
const off = z.boolean().default(false);

/** What the card can change while DSH runs. */
export const Switches = z.object({
  /** `saved` names no mode, and so follows Reins's own saved settings. */
  approvalMode: z.enum(['saved', ...ApprovalMode.options, 'intent']).default('saved'),
  /** The name of the browser profile that conversations are pinned to, or nothing. */
  browser: z.string().trim().max(MAX_PROFILE_NAME).default(''),
  bridge: on,
  policy: on,
  tools: on,
  evaluate: off,
  capture: off,
  login: off,
  devtools: off,
  emulate: off,
  currentPage: off,
  currentPageChars: z.int().min(100).max(MAX_PAGE_CHARS).default(4000),
});
export type Switches = z.infer<typeof Switches>;
