/** A file's text, piece by piece. A decoder that streams has to be told what the byte-order mark says. */
export async function textStream(file: Blob): Promise<ReadableStream<string>> {
  const mark = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark];
  return file.stream().pipeThrough(new TextDecoderStream(encoding));
}
