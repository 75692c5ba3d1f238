import { defineConfig } from 'vitest/config';
import clients from '../clients/vitest.config.ts';

export default defineConfig({ test: { ...clients.test, include: ['test/windows/*.test.ts'] } });
