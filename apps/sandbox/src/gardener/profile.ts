import { AZURE_API, type Image } from './kinds.ts';

export const PROFILE_NAME = 'azure';
export const IMAGE: Image = { name: 'gardenlinux', version: '1877.4.0' };

const IMAGE_VERSIONS = ['1877.5.0', IMAGE.version];
const REGIONS = ['westeurope', 'northeurope', 'eastus2', 'westus3', 'southeastasia', 'uksouth'];
const CORES = [4, 8, 16];

export function galleryIdOf({ name, version }: Image): string {
  return `/CommunityGalleries/node-images/Images/${name}/Versions/${version}`;
}

export const PROFILE_SPEC = {
  type: 'azure',
  kubernetes: {
    versions: ['1.35.0', '1.34.3', '1.34.2', '1.33.5', '1.32.9'].map((version) => ({ version })),
  },
  machineImages: [{ name: IMAGE.name, versions: IMAGE_VERSIONS.map((version) => ({ version })) }],
  machineTypes: CORES.map((cores) => ({
    name: `Standard_D${cores}s_v5`,
    cpu: String(cores),
    gpu: '0',
    memory: `${cores * 4}Gi`,
  })),
  regions: REGIONS.map((name) => ({
    name,
    zones: ['1', '2', '3'].map((zone) => ({ name: zone })),
  })),
  providerConfig: {
    apiVersion: AZURE_API,
    kind: 'CloudProfileConfig',
    countFaultDomains: REGIONS.map((region) => ({ region, count: 2 })),
    countUpdateDomains: REGIONS.map((region) => ({ region, count: 5 })),
    machineImages: [
      {
        name: IMAGE.name,
        versions: IMAGE_VERSIONS.map((version) => ({
          version,
          architecture: 'amd64',
          acceleratedNetworking: true,
          communityGalleryImageID: galleryIdOf({ ...IMAGE, version }),
        })),
      },
    ],
  },
};
