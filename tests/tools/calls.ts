/** Calls a tool as an integrator does, with no conversation. */
export async function use(person, name, input, key?) {
  const query = 'mutation ($name: String!, $input: JSON!) { callTool(name: $name, input: $input) }';
  return (await person.query(query, { name, input }, key ? { 'idempotency-key': key } : {}))
    .callTool;
}

export const ORDERS =
  '订单,类别,金额\n001,家具,1299.50\n002,图书,18.25\n003,家具,200\n004,电子产品,840\n';
export const TOTALS = 'SELECT 类别, sum(金额) AS 销售额 FROM data GROUP BY 1 ORDER BY 2 DESC';
