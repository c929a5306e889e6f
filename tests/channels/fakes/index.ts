import type { FakePlatform } from './fake-platform.ts';

/** By channel kind. The shared suite runs on each. */
export const fakes: Record<string, () => Promise<FakePlatform>> = {};
