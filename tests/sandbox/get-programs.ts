// Fetches what the first sandbox would, so that no test spends its time limit on the download.
import { condaSystem } from '../../dist/services/sandboxd/src/drivers/programs.js';

await condaSystem();
