import * as z from 'zod';

/** What a secret fills: a password field, or the field for a one-time code. */
export const SecretKind = z.enum(['password', 'code']);
export type SecretKind = z.infer<typeof SecretKind>;

/** Where a value may go. The extension holds each input to this. */
export const SecretTerms = z.object({ kind: SecretKind, origins: z.array(z.string()) });
export type SecretTerms = z.infer<typeof SecretTerms>;

/** A value that has been used, for the extension to mask. */
export const UsedSecret = z.object({ value: z.string(), origins: z.array(z.string()), isCode: z.boolean() });
