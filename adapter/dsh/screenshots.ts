import { basename } from 'node:path';
import { logUnless } from '../../runtime/common/log.ts';
import type { ToolResult } from '../../runtime/protocol/tools/tools.ts';
import type { Context, Session } from './services.ts';
import type { Attachment } from './web-link.ts';

type Image = NonNullable<ToolResult['image']>;

/** Stores a screenshot with the conversation. The extension has already kept it within DSH's usual limits. */
export async function attach(context: Context, { base64, mediaType, path }: Image): Promise<Attachment | undefined> {
  const image = { data: Buffer.from(base64, 'base64'), mediaType, name: basename(path) };
  try {
    return await context.get('attachments')?.saveImage(image);
  } catch (error) {
    context.logger.warn(`Reins could not attach a screenshot, and gives its path instead: ${error}`);
    return undefined;
  }
}

/** One image block sent to a text-only model fails that turn and every later one, so doubt means no. */
export async function modelSees(context: Context, session: Session, signal: AbortSignal): Promise<boolean> {
  try {
    const config = session.requestHeader()?.config;
    const model = config && (await context.get('llm')?.resolveModelInfo(config.provider, config.model, signal));
    return model?.inputModalities?.includes('image') ?? false;
  } catch (error) {
    logUnless('aborted', 'learn whether the model takes images')(error);
    return false;
  }
}
