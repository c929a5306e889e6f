import { pino } from 'pino';

/** Structured logs, one JSON line each on standard output. Fields are ids and counts. */
export abstract class Log {
  abstract debug(fields: object, message: string): void;
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
}

/** Only these parts of an error are logged: its other properties can hold rows, URLs or headers. */
function describeError(error: unknown): object {
  if (typeof error !== 'object' || error === null) return { message: String(error) };
  return {
    message: 'message' in error ? error.message : undefined,
    code: 'code' in error ? error.code : undefined,
    stack: 'stack' in error ? error.stack : undefined,
    cause: 'cause' in error && error.cause ? describeError(error.cause) : undefined,
  };
}

export function createLog(service: string, level: string): Log {
  return pino({ level, base: { service }, serializers: { err: describeError } }, process.stdout);
}
