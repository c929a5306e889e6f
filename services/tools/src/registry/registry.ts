import * as contracts from '#libs/contracts';
import { AppError, clip, type Operation, type ToolInfo, type ToolOptions } from '#libs/contracts';
import { type PlainSchema, plainSchemaOf } from '#libs/contracts';

export type Tool = ToolOptions<unknown> & { operation: Operation; inputSchema: PlainSchema };

function isOperation(value: unknown): value is Operation {
  return typeof value === 'object' && value !== null && 'subject' in value && 'output' in value;
}

export function builtInOperations(): Operation[] {
  return Object.values<unknown>(contracts).filter(isOperation);
}

/** The operations that have opted in as tools. */
export class Registry {
  readonly #tools = new Map<string, Tool>();

  constructor(operations: Operation[]) {
    const tools = operations.flatMap((operation) =>
      operation.tool
        ? { ...operation.tool, operation, inputSchema: plainSchemaOf(operation.input) }
        : [],
    );
    for (const tool of tools.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      if (this.#tools.has(tool.name)) throw new Error(`Two tools are called ${tool.name}.`);
      this.#tools.set(tool.name, tool);
    }
  }

  list(): ToolInfo[] {
    return Array.from(
      this.#tools.values(),
      ({ name, description, effect, inputSchema, repeatable, operation }) => ({
        name,
        description,
        effect,
        lasting:
          effect !== 'READ' &&
          (repeatable === false || !operation.subject.startsWith('workspace.')),
        inputSchema,
      }),
    );
  }

  get(name: string): Tool {
    const tool = this.#tools.get(name);
    if (tool) return tool;
    const names = [...this.#tools.keys()].join(', ');
    throw new AppError(
      'NOT_FOUND',
      `There is no tool "${clip(name, 100)}". The tools are: ${names}.`,
    );
  }
}
