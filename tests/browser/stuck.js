// No input keeps the core busy for ever, so the tests of a stuck worker have to hold one up.

export const STICKS = "this sticks";

/** From the first call of this name that has `STICKS` in its input, a worker gets no more messages. */
export function holdUp(page, call) {
  const install = ([call, marker]) => {
    const { postMessage, terminate } = Worker.prototype;
    const readable = (_, value) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : value);
    window.stuck = new Set();
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.path?.[0] === call && JSON.stringify(message, readable).includes(marker))
        window.stuck.add(this);
      if (!window.stuck.has(this)) postMessage.call(this, message, transfer);
    };
    Worker.prototype.terminate = function () {
      window.stuck.delete(this);
      terminate.call(this);
    };
  };
  return page.addInitScript(install, [call, STICKS]);
}

/** How many workers are held up and have not been ended. */
export const stuckWorkers = (page) => page.evaluate(() => window.stuck.size);
