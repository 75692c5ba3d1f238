import { version } from '../../package.json';

export const VERSION: string = version;

/** Raised whenever a message changes so that the other end would misread it. Every link checks it first. */
export const PROTOCOL = 2;

export const NATIVE_HOST_NAME = 'io.github.dsh_reins';
