import { AppError, type ModelChanges, modelSettingsInput } from '#libs/contracts';
import { findProvider, type ModelEndpoint } from '#libs/models';
import type { KeyVault } from '#libs/secrets';

/** Where a model is and how it is called. */
export type Connection = {
  provider: string;
  model: string;
  baseUrl: string;
  trusted: boolean;
  sealedKey: string | null;
  settings: NonNullable<ModelChanges['settings']>;
};

type Destination = Pick<Connection, 'provider' | 'baseUrl'>;
type Editor = { isOperator: boolean; vault: KeyVault };

export const NO_SETTINGS = modelSettingsInput.parse({});

/** A key is sealed for its destination, so it cannot be opened for any other. */
export function destinationOf({ provider, baseUrl }: Destination): string {
  return `${provider} ${baseUrl}`;
}

export function toEndpoint(connection: Connection, vault: KeyVault): ModelEndpoint {
  const { provider, model, baseUrl, trusted, sealedKey, settings } = connection;
  const apiKey = sealedKey && vault.open(sealedKey, destinationOf(connection));
  return { ...settings, provider, model, baseUrl, trusted, apiKey };
}

/** The rules for saving a model and for testing one. `stored` is null for a new one. */
export function applyChanges(
  stored: Connection | null,
  changes: ModelChanges,
  editor: Editor,
): Connection {
  const model = changes.model ?? stored?.model;
  if (!model) throw invalid("model: Give the provider's name for the model.");
  const { needsKey, ...destination } = chooseDestination(stored, changes);
  const unmoved = stored && destinationOf(stored) === destinationOf(destination) ? stored : null;
  const sealedKey = editor.vault.reseal(
    'apiKey',
    changes.apiKey,
    destinationOf(destination),
    stored && { sealed: stored.sealedKey, destination: destinationOf(stored) },
  );
  if (needsKey && !sealedKey) throw invalid('apiKey: This provider needs a key.');
  const settings = changes.settings === undefined ? stored?.settings : changes.settings;
  return {
    ...destination,
    model,
    sealedKey,
    trusted: unmoved ? unmoved.trusted : editor.isOperator,
    settings: settings ?? NO_SETTINGS,
  };
}

function chooseDestination(stored: Connection | null, changes: ModelChanges) {
  const preset = findProvider(changes.provider ?? stored?.provider ?? '');
  if (!preset || preset.hidden) throw invalid('provider: Choose one of modelProviders.');
  const staysPut =
    changes.baseUrl === undefined && (preset.id === stored?.provider || !preset.baseUrl);
  const baseUrl = (staysPut ? stored?.baseUrl : changes.baseUrl) ?? preset.baseUrl;
  if (!baseUrl) throw invalid(`baseUrl: ${preset.label} has no usual address, so give one.`);
  // A proxy at another address may hold the key itself.
  return { provider: preset.id, baseUrl, needsKey: preset.needsKey && baseUrl === preset.baseUrl };
}

function invalid(message: string): AppError {
  return new AppError('INVALID', message);
}
