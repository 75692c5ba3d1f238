import * as z from 'zod';

/** All that a client, a model and the broker need to know of a tool. Its work is under the same name in `tools/`. */
export interface ToolDeclaration {
  /** Where it stands in the list that the model gets. */
  order: number;
  /** Every word is paid for in each request to the model. */
  description: string;
  arguments: z.ZodObject;
  /** It changes nothing in any page, whatever its arguments. */
  readOnly?: true;
  /** It is listed only once the person enables it. */
  optional?: true;
  /** The person enables it to see a page's own data, so its replies and questions are not masked. */
  unmasked?: true;
}

export const tabArgument = z.string().max(20).optional();
