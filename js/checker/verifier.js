// The page's side of the worker. A new question ends the one before it, whose answer never comes.
/** @import { Question, Reply } from './types.d.ts' */

const script = URL.createObjectURL(
  new Blob([document.getElementById('worker')?.textContent ?? ''], { type: 'text/javascript' }),
);

/** It starts while the player picks her files. */
let worker = new Worker(script);
let isBusy = false;

export function cancel() {
  if (!isBusy) return;
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  [worker, isBusy] = [new Worker(script), false];
}

/**
 * @param {Question} question
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>}
 */
export function ask(question, onProgress) {
  cancel();
  isBusy = true;
  return new Promise((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      if ('progress' in data) return onProgress(data.progress);
      isBusy = false;
      return 'answer' in data ? resolve(data.answer) : reject(new Error(data.error));
    };
    worker.postMessage(question);
  });
}
