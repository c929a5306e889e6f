import type { CodegenConfig } from '@graphql-codegen/cli';

/** Paths are from the repository's root. */
const config: CodegenConfig = {
  schema: 'gateway/schema/*.graphql',
  documents: 'web/src/**/*.graphql',
  generates: {
    'web/src/generated/': {
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      config: {
        useTypeImports: true,
        enumsAsTypes: true,
        scalars: { ID: 'string', DateTime: 'string', Date: 'string', JSON: 'unknown' },
      },
    },
  },
};

export default config;
