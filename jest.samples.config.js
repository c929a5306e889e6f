import config from './jest.full.config.js';

export default { ...config, testMatch: ['**/*.samples.spec.ts'] };
