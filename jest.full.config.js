import config from './jest.config.js';

export default {
  ...config,
  testMatch: ['**/*.full.spec.ts'],
  testPathIgnorePatterns: [],
  testTimeout: 600_000,
  maxWorkers: 1,
};
