import { useState } from "preact/hooks";
import { type Receiver, readFile } from "./files.ts";

interface FileDrop {
  /** A file is being held over the element. */
  over: boolean;
  handlers: Record<string, (event: DragEvent) => void>;
}

/** Takes files dropped on an element. With `capture`, before anything inside it can. */
export function useFileDrop(receive: Receiver, capture: boolean): FileDrop {
  const [over, setOver] = useState(false);
  const onFiles = (isOver: boolean, then?: (file: File) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setOver(isOver);
    const file = event.dataTransfer.files[0];
    if (file) then?.(file);
  };
  const phase = capture ? "Capture" : "";
  return {
    over,
    handlers: {
      [`onDragOver${phase}`]: onFiles(true),
      [`onDragLeave${phase}`]: onFiles(false),
      [`onDrop${phase}`]: onFiles(false, (file) => readFile(file, receive)),
    },
  };
}
