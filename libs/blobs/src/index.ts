export { BlobStore, type ByteRange, type StoredBlob, storageFull, tooLarge } from './blob-store.ts';
export { provideBlobs } from './provide-blobs.ts';
export { blobSettings } from './settings.ts';
