const NOTIFICATION = `id kind itemType itemId title text at read user { id } agent { id }
  run { id status pendingApprovals { id } }`;

export async function inboxOf(person, args = '') {
  const query = `{ inbox${args} {
    unreadCount totalCount pageInfo { endCursor } nodes { ${NOTIFICATION} } } }`;
  return (await person.query(query)).inbox;
}

/** Each notification's kind and title, newest first. */
export async function inboxLines(person) {
  return (await inboxOf(person)).nodes.map(({ kind, title }) => `${kind} ${title}`);
}
