// Words with blanks in them.

/** @typedef {(...parts: (string | number)[]) => string} Sentence */

/**
 * A sentence with {0}, {1} and so on to fill in.
 * @param {string} text
 * @returns {Sentence}
 */
export const filled =
  (text) =>
  (...parts) =>
    text.replace(/\{(\d)\}/g, (_, place) => String(parts[Number(place)]));
