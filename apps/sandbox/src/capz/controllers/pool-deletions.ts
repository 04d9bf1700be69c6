export interface Member {
  /** Its Node is ready. One that is draining still is. */
  ready: boolean;
  latestImage: boolean;
  /** Its Machine has the delete-machine annotation. */
  marked: boolean;
  /** Azure is deleting its VM. */
  vanishing: boolean;
}

/** Which of a scale set's members CAPZ deletes in this pass. They come in delete-policy order. */
export function chooseDeletions<Item extends Member>(
  members: Item[],
  desired: number,
  maxUnavailable: number,
): Item[] {
  const marked = members.filter((member) => member.marked);
  if (marked.length > 0) return marked;
  const ready = members.filter((member) => member.ready);
  if (ready.length < desired || members.some((member) => member.vanishing)) return [];
  const stale = members.filter((member) => !member.latestImage);
  const surplus = ready.length - desired;
  return surplus > 0
    ? [...new Set([...stale, ...ready])].slice(0, surplus)
    : stale.slice(0, maxUnavailable);
}
