import { ApiError } from '../../libs/testing/src/api-client.ts';

/** `target` is the rest of the query, such as `{ placeId }`. */
export async function upload(person, name, body, target = {}) {
  const query = new URLSearchParams({ name, ...target });
  const response = await person.fetch(`/files?${query}`, { method: 'POST', body, duplex: 'half' });
  const { error, ...file } = await response.json();
  if (error) throw new ApiError({ message: error.message, extensions: error });
  return file;
}

/** The file's text, or the status that refused it. */
export async function open(person, path) {
  const response = await person.fetch(`/files/${path}`);
  return response.ok ? response.text() : response.status;
}

export async function makeFolders(person, paths, placeId) {
  const query = `mutation ($paths: [String!]!, $placeId: ID) {
    createFolders(paths: $paths, placeId: $placeId) { id } }`;
  return (await person.query(query, { paths, placeId })).createFolders.map(({ id }) => id);
}

export function update(person, ...changes) {
  const query = `mutation ($changes: [FileUpdateInput!]!) {
    updateFiles(changes: $changes) { files { id } } }`;
  return person.query(query, { changes });
}

/** A place's names, with a slash after each folder's. */
export async function namesIn(person, placeId) {
  const { folders, files } = await person.query(
    `query ($placeId: ID) {
      folders(placeId: $placeId) { nodes { name } } files(placeId: $placeId) { nodes { name } } }`,
    { placeId },
  );
  return [...folders.nodes.map(({ name }) => `${name}/`), ...files.nodes.map(({ name }) => name)];
}
