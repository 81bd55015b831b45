// The verifier, off the page's thread.
/** @import { Question, Reply } from './types.js' */
import { full } from '../src/full.js';

/** @param {Reply} message */
const reply = (message) => postMessage(message);

addEventListener('message', (/** @type {MessageEvent<Question>} */ { data: { files, ...question } }) => {
  let told = 0;
  full.onProgress = (progress) => progress - told >= 0.01 && reply({ progress: (told = progress) });
  try {
    const request = { ...question, names: files.map(({ name }) => name) };
    reply({
      answer: full.withFile(() =>
        full.ask(
          request,
          files.map(({ bytes }) => bytes),
        ),
      ),
    });
  } catch (error) {
    reply({ error: error instanceof Error ? error.message : String(error) });
  }
});
