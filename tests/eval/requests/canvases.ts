import { callTool } from '#libs/fake-model';
import type { Request } from '../harness.ts';

const SEEDED = 'Release flow';
const EDIT = 'mutation ($input: EditCanvasInput!) { editCanvas(input: $input) { nodes { id } } }';

const chain = (...keys) => ({
  nodes: keys.map((key) => ({ key, text: key })),
  edges: keys.slice(1).map((to, at) => ({ from: keys[at], to })),
});

async function seed(person) {
  const { id } = await person.mutate('saveCanvas', { name: SEEDED });
  const { nodes, edges } = chain('Build', 'Test', 'Ship');
  const input = {
    id,
    nodes: nodes.map((node) => ({ ...node, type: 'TEXT' })),
    edges: edges.map((edge) => ({ ...edge, key: edge.to })),
  };
  await person.query(EDIT, { input });
  return { [SEEDED]: id };
}

/** By canvas, its connections as the texts at their ends. */
async function read(person) {
  const { canvases } = await person.query('{ canvases { nodes { name jsonCanvas } } }');
  return Object.fromEntries(
    canvases.nodes.map(({ name, jsonCanvas }) => {
      const { nodes, edges } = JSON.parse(jsonCanvas);
      const textOf = (key) => nodes.find(({ id }) => id === key).text;
      return [
        name,
        edges.map((edge) => `${textOf(edge.fromNode)} > ${textOf(edge.toNode)}`).toSorted(),
      ];
    }),
  );
}

const requests: Request[] = [
  {
    name: 'draw-canvas',
    text: 'Draw a canvas called Hiring with three steps in a row: Apply, Interview, Offer.',
    change: (all) => Object.assign(all, { Hiring: ['Apply > Interview', 'Interview > Offer'] }),
    solution: () => [
      callTool('canvas_draw', { name: 'Hiring', ...chain('Apply', 'Interview', 'Offer') }),
    ],
  },
  {
    name: 'extend-canvas',
    text: 'On the Release flow canvas, add a step Announce after Ship.',
    change: (all) => all[SEEDED].splice(1, 0, 'Ship > Announce'),
    solution: ({ ids }) => [
      callTool('canvas_draw', { id: ids[SEEDED], ...chain('Ship', 'Announce') }),
    ],
  },
];

export const canvases = { requests, seed, read };
