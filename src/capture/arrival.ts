/** How a source came to be in `raw/`, in the order in which the queue takes them. */
export const ARRIVALS = ['saved', 'live', 'dropped', 'imported', 'backfill'] as const;
export type Arrival = (typeof ARRIVALS)[number];
