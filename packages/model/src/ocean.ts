// What the Spot client reports and providers consume.

export interface OceanNode {
  name: string;
  groupId: string | null;
}

export interface OceanRoll {
  id: string;
  status: string | null;
}

export interface OceanState {
  nodes: OceanNode[];
  rolls: OceanRoll[];
}
