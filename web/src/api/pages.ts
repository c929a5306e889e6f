export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export type ReadPage<Node> = (after: string | null) => Promise<Page<Node>>;

/** Follows a list's cursor to its end, or for `maxPages`. */
export async function readPages<Node>(readPage: ReadPage<Node>, maxPages = Infinity) {
  let page = await readPage(null);
  const nodes = [...page.nodes];
  for (let count = 1; count < maxPages && page.pageInfo.hasNextPage; count++) {
    page = await readPage(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return { nodes, hasMore: page.pageInfo.hasNextPage };
}
