/** A file's bytes as UTF-8, with no byte-order mark. Bytes that were meant as UTF-8 and are not stay as they are. */
export async function utf8Stream(file: Blob): Promise<ReadableStream<Uint8Array>> {
  const mark = [...new Uint8Array(await file.slice(0, 3).arrayBuffer())];
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark.slice(0, 2).join()];
  if (!encoding) return file.slice(mark.join() === "239,187,191" ? 3 : 0).stream();
  return file.stream().pipeThrough(new TextDecoderStream(encoding)).pipeThrough(new TextEncoderStream());
}
