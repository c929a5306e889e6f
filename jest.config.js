export default {
  roots: ['libs', 'services', 'gateway', 'cli', 'deploy', 'tests', 'web'],
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['\\.(full|samples)\\.spec\\.ts$'],
  testTimeout: 60_000,
  maxWorkers: 2,
  // Jest never frees the modules of a finished file, and a full heap stalls the services under test.
  workerIdleMemoryLimit: '1GB',
  globalSetup: './deploy/test/global-setup.ts',
  globalTeardown: './deploy/test/global-teardown.ts',
  extensionsToTreatAsEsm: ['.ts'],
  testEnvironmentOptions: { customExportConditions: ['rookery-source', 'node', 'node-addons'] },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2024',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};
