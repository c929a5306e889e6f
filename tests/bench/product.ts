import { startStack } from '#libs/testing';
import { SERVICES } from '../../deploy/local/services.ts';
import { Client } from './client.ts';

/** For jest: every service that `npm start` runs, with the `newTeam` of an installation. */
export function useProduct() {
  const clients = [];
  let stack;
  beforeAll(async () => {
    const services = [];
    for (const load of Object.values(SERVICES)) services.push((await load()).service);
    stack = await startStack(services, { ROOKERY_ALLOW_HOSTS: '127.0.0.1' });
  }, 180_000);
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
  afterAll(() => stack.stop());
  return {
    async newTeam() {
      const { url, token } = await stack.newTeam();
      clients.push(new Client(url, token));
      return clients.at(-1);
    },
  };
}
