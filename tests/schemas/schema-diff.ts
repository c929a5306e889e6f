import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import * as engine from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';

const { CHAR, TEXT } = pg.types.builtins;

// Prisma's native schema engine is a download from outside the registry. This build is not.
const folder = dirname(createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm'));
const { instance } = await WebAssembly.instantiate(
  await readFile(join(folder, 'schema_engine_bg.wasm')),
  { './schema_engine_bg.js': engine },
);
engine.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

/** The engine reads catalogue columns of type "char", which Prisma's own adapter refuses. */
function catalogueAdapter(pool) {
  const charColumns = new Set();
  const query = pool.query.bind(pool);
  pool.query = async (...args) => {
    const result = await query(...args);
    for (const field of result.fields?.filter((each) => each.dataTypeID === CHAR) ?? []) {
      field.dataTypeID = TEXT;
      charColumns.add(field.name);
    }
    return result;
  };
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (statement) => {
      const result = await queryRaw(statement);
      result.columnTypes = result.columnTypes.map((type, at) =>
        charColumns.has(result.columnNames[at]) ? ColumnTypeEnum.Character : type,
      );
      return result;
    };
    return adapter;
  };
  return bindMigrationAwareSqlAdapterFactory(factory);
}

/** The SQL that takes a database to the given Prisma files, or '' when it is there already. */
export async function schemaDiff(databaseUrl, schema, files) {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  try {
    const datamodels = files.map(({ path, content }) => [path, content]);
    const differ = await engine.SchemaEngine.new({ datamodels }, () => {}, catalogueAdapter(pool));
    const { exitCode, stdout } = await differ.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [`${schema}._migrations`], externalEnums: [] },
    });
    return exitCode === 0 ? '' : stdout;
  } finally {
    await pool.end();
  }
}
