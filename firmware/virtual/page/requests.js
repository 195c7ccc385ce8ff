// What the page asks of the table. One request at a time, so that a release never overtakes its press.

let queue = Promise.resolve();
export let complain = () => {};

export const onTrouble = (listener) => (complain = listener);

// `task` may be a pause, which holds up what follows it.
export const inTurn = (task) => (queue = queue.then(task).catch(() => {}));

export function post(path, body) {
  return inTurn(async () => {
    const reply = await fetch(path, { method: "POST", body });
    complain((await reply.json()).error ?? "");
  });
}
