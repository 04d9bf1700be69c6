import type { AzureImage } from './azure.ts';

// A spec and a VM must name one image in the same way, or every VM would look outdated.

/** Reads the id of a gallery image, with or without a version, or of a managed image. */
export function galleryImage(id: string): AzureImage {
  const [, name, version] = /\/images\/([^/]+)(?:\/versions\/([^/]+))?\/?$/i.exec(id) ?? [];
  return { name: name ?? id, version: version ?? null };
}

export function marketplaceImage(
  offer: string,
  sku: string | null,
  version: string | null,
): AzureImage {
  return { name: sku ? `${offer}:${sku}` : offer, version };
}
