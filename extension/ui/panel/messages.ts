// What the side panel and the worker say to each other. Every order is answered with the state.
import * as z from 'zod';

export const PanelOrder = z.object({
  panel: z.enum(['state', 'stop', 'stopCapture', 'stopSharing', 'point', 'cancelPoint', 'allowSite']),
  /** For `allowSite`: the one that the person was shown. */
  site: z.string().optional(),
  windowId: z.number(),
});
export type PanelOrder = z.infer<typeof PanelOrder>;

export interface PanelState {
  link: 'connected' | 'bridgeOff' | 'disconnected';
  /** Why there is no link, where the worker knows more than the panel's own words say. */
  fault: string | undefined;
  /** The page of the DSH that is connected. */
  address: string | null;
  held: number;
  capturing: boolean;
  sharing: boolean;
  lastPage: { title: string } | 'withheld' | undefined;
  /** The site of this window's active tab, while it is not allowed. */
  unlistedSite: string | undefined;
  picking: boolean;
  note: string | undefined;
}
