import { extname } from 'node:path';
import { z } from 'zod';
import { AppError, line, parseInput } from '#libs/contracts';
import { readYaml } from '../folder/yaml.ts';
import { checkSchemas } from './json-check.ts';

export const SCRIPTS_FILE = 'scripts.yaml';

const INTERPRETERS = new Map([
  ['.py', 'python3'],
  ['.js', 'node'],
  ['.mjs', 'node'],
  ['.cjs', 'node'],
  ['.sh', 'bash'],
]);

const objectSchema = z
  .looseObject({
    type: z.literal('object').default('object'),
    properties: z.record(z.string(), z.unknown()).optional(),
  })
  .prefault({});
export type ObjectSchema = z.infer<typeof objectSchema>;

const declaration = z.strictObject({
  description: line(1000),
  run: line(300).refine((path) => INTERPRETERS.has(extname(path)), 'Must end in .py, .js or .sh'),
  /** Other files and folders of the skill that it reads. */
  files: z.array(line(300)).max(100).default([]),
  hosts: z
    .array(
      line(260)
        .toLowerCase()
        .regex(/^(\*\.)?[a-z\d-]+(\.[a-z\d-]+)+(:\d{1,5})?$/, 'Must be a host, as in example.com'),
    )
    .max(20)
    .default([]),
  timeoutSeconds: z.int().min(1).max(600).default(60),
  input: objectSchema,
  output: objectSchema,
});
export type Script = z.infer<typeof declaration> & { name: string };

const declarations = z.object({
  [SCRIPTS_FILE]: z
    .record(z.string().regex(/^[\w-]{1,64}$/), declaration)
    .refine((all) => Object.keys(all).length <= 50, 'Can declare at most 50 scripts'),
});

export async function readScripts(source: Buffer | undefined): Promise<Script[]> {
  if (!source) return [];
  const { value } = await readYaml(SCRIPTS_FILE, source.toString());
  const parsed = parseInput(declarations, { [SCRIPTS_FILE]: asJson(value ?? {}) });
  return Object.entries(parsed[SCRIPTS_FILE]).map(([name, script]) => ({ name, ...script }));
}

/** YAML can say more than JSON can, such as that a value holds itself. */
function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch (cause) {
    throw new AppError('INVALID', `${SCRIPTS_FILE} holds a value that contains itself.`, { cause });
  }
}

export async function checkScripts(scripts: Script[], files: Map<string, unknown>): Promise<void> {
  const paths = [...files.keys()];
  for (const { name, run, files: wanted } of scripts) {
    const missing = files.has(run)
      ? wanted.find((entry) => !paths.some((path) => covers(entry, path)))
      : run;
    if (missing) {
      throw new AppError('INVALID', `${SCRIPTS_FILE}: ${name} names ${missing}, which is missing.`);
    }
  }
  await checkSchemas(
    scripts.flatMap(({ name, input, output }): [string, ObjectSchema][] => [
      [`${name}'s input`, input],
      [`${name}'s output`, output],
    ]),
  );
}

function covers(entry: string, path: string): boolean {
  return path === entry || path.startsWith(entry.replace(/\/?$/, '/'));
}

export function isDeclared({ run, files }: Script, path: string): boolean {
  return path === run || files.some((entry) => covers(entry, path));
}

export function commandOf({ run }: Script): string[] {
  return [INTERPRETERS.get(extname(run)) ?? 'bash', `./${run}`];
}
