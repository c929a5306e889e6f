import { Script } from 'node:vm';
import { AppError, clip } from '#libs/contracts';

const LIMIT_MS = 1000;
const callWork = new Script('work()');

type Schema = Record<string, unknown>;

/** A member writes the schema, and one of its patterns could keep this process busy for ever. */
function withinLimit(work: () => void): void {
  callWork.runInNewContext({ work }, { timeout: LIMIT_MS });
}

async function newValidator() {
  const { Ajv2020 } = await import('ajv/dist/2020.js');
  return new Ajv2020({
    strict: false,
    validateSchema: false,
    validateFormats: false,
    useDefaults: true,
    logger: false,
  });
}

function unusable(what: string, cause: unknown): AppError {
  if (cause instanceof AppError) return cause;
  const reason = clip(String(cause).replace(/^\w*Error: /, ''), 300);
  return new AppError('INVALID', `The schema of ${what} cannot be used: ${reason}`, { cause });
}

export async function checkSchemas(schemas: [what: string, schema: Schema][]): Promise<void> {
  if (schemas.length === 0) return;
  const ajv = await newValidator();
  let current = '';
  try {
    withinLimit(() => {
      for (const [what, schema] of schemas) {
        current = what;
        ajv.compile({ ...schema, $id: undefined, $async: undefined });
      }
    });
  } catch (cause) {
    throw unusable(current, cause);
  }
}

/** Gives the value with the schema's defaults filled in. `what` names it in errors. */
export async function checkJson<Value>(what: string, schema: Schema, given: Value): Promise<Value> {
  const ajv = await newValidator();
  const value = structuredClone(given);
  try {
    withinLimit(() => {
      if (ajv.validate({ ...schema, $async: undefined }, value)) return;
      throw new AppError('INVALID', `${ajv.errorsText(ajv.errors, { dataVar: what })}.`);
    });
  } catch (cause) {
    throw unusable(what, cause);
  }
  return value;
}
