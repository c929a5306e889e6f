export { KeyVault, secretSettings } from './key-vault.ts';
