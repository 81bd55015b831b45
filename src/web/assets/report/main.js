// The start of the report's own file, which has the data in it.
import { show } from './viewer.js';

const [root, data] = ['report', 'data'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
show(root, JSON.parse(data.textContent ?? ''));
