import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CodegenConfig } from '@graphql-codegen/cli';
import ts from 'typescript';

const src = 'gateway/src';

function exportedNames(statement: ts.Statement): string[] {
  if (ts.isTypeAliasDeclaration(statement)) {
    const exported = ts.getCombinedModifierFlags(statement) & ts.ModifierFlags.Export;
    return exported ? [statement.name.text] : [];
  }
  const clause = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
  return clause && ts.isNamedExports(clause) ? clause.elements.map(({ name }) => name.text) : [];
}

/** Each type that a feature's mappers.ts exports is the parent value of the GraphQL type of that name. */
const mappers = globSync('*/mappers.ts', { cwd: src }).flatMap((file) => {
  const text = readFileSync(join(src, file), 'utf8');
  return ts
    .createSourceFile(file, text, ts.ScriptTarget.Latest)
    .statements.flatMap(exportedNames)
    .map((name) => [name, `../${file}#${name}`] as const);
});

export default {
  schema: 'gateway/schema/*.graphql',
  generates: {
    [`${src}/generated/resolvers.ts`]: {
      plugins: ['typescript', 'typescript-resolvers'],
      config: {
        contextType: '../graphql/context.ts#Context',
        mappers: Object.fromEntries(mappers),
        mapperTypeSuffix: 'Mapper',
        scalars: { DateTime: 'string', Date: 'string', JSON: 'unknown' },
        enumsAsTypes: true,
        useTypeImports: true,
      },
    },
  },
} satisfies CodegenConfig;
