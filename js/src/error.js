export class AmerikanerError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number | null} [paragraph]
   * @param {{ cause?: unknown }} [options]
   */
  constructor(code, message, paragraph = null, options = undefined) {
    super(message, options);
    this.name = 'AmerikanerError';
    this.code = code;
    this.paragraph = paragraph;
  }
}
