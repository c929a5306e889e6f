export { BlobStore, type StoredBlob } from './blob-store.ts';
export { tooLarge } from './disk-store.ts';
export { provideBlobs } from './provide-blobs.ts';
