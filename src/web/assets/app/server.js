// Which server the page plays against: the one that sent it, or for a client from elsewhere the one that its address names.

export const isClient = document.querySelector('meta[name=server]') !== null;

/**
 * A link's address without its fragment, if a client may play against it.
 * @param {string} link
 */
export function serverOf(link) {
  try {
    const { protocol, hostname, href } = new URL('.', link);
    return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1'].includes(hostname)) ? href : '';
  } catch {
    return '';
  }
}

/** It is empty until a client has been given one. */
export const server = isClient
  ? serverOf(new URLSearchParams(location.search).get('server') ?? '')
  : new URL('.', location.href).href;

export const routeTo = (/** @type {string} */ path) => (isClient ? `${server}anywhere/${path}` : path);

export const reportAddress = (/** @type {string} */ game) =>
  isClient ? `report.html?${new URLSearchParams({ server, game })}` : `report?${new URLSearchParams({ game })}`;
