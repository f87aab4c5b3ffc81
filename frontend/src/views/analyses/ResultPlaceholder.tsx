/** Replaces a result that has no data: the error of its request, or else a loading message. */
export function ResultPlaceholder({ error }: { error: Error | null }) {
  return error ? <p className="callout">{error.message}</p> : <p className="muted">Computing…</p>;
}
