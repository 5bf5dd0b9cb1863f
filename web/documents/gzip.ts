/** The file that a gzipped one holds, or else the file itself. Inflating stops once the content is past `limit` bytes. */
export async function inflated(file: File, limit: number): Promise<File> {
  const magic = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  if (magic !== "31,139") return file;
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      stream.enqueue(piece);
      size += piece.length;
      if (size > limit) stream.terminate();
    },
  });
  const content = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limited);
  return new File([await new Response(content).blob()], file.name);
}
