/** The browser inflates a whole piece at once, to at most about a thousand times its size. */
const PIECE_BYTES = 1024;

/** What raw DEFLATE holds, or nothing if it is damaged. Inflating stops soon after it has passed `limit` bytes. */
export async function inflate(packed: Uint8Array, limit: number): Promise<Uint8Array | undefined> {
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(stream) {
      if (at < packed.length) stream.enqueue(packed.slice(at, at + PIECE_BYTES));
      else stream.close();
      at += PIECE_BYTES;
    },
  });
  let length = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      stream.enqueue(piece);
      length += piece.length;
      if (length > limit) stream.terminate();
    },
  });
  const inflated = pieces.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limited);
  return new Response(inflated).arrayBuffer().then(
    (bytes) => new Uint8Array(bytes),
    () => undefined,
  );
}
