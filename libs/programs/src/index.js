// Plain JavaScript with no dependencies: this runs on Node 20, before anything is installed.
export { cachedInstall } from './cache.js';
export { collectOutput, findCommand, runCommand } from './commands.js';
export { condaProgram, installCondaAdvice } from './conda.js';
export { freePort } from './free-port.js';
export { tryLock, withLock } from './lock.js';
export { identifyProcess, isRunning, stopProcess } from './processes.js';
export { exitWithError, SetupError } from './setup-error.js';
export { step } from './step.js';
export { tether } from './tether.js';
