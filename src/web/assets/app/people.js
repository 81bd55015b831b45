// The club's register of people, and putting it right.
import { element } from '../shared/dom.js';
import { ask } from './api.js';
import { button, field, panel, picker, redraw, row } from './controls.js';
import { askWhy, showDialog } from './dialog.js';
import { shell } from './shell.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Api, Person, Screen } from './types.d.ts' */

const titled = (/** @type {Person} */ { id, name, hasNumber }) => (hasNumber ? `${name} (${id})` : name);

/**
 * @param {Screen} screen
 * @param {Person} person
 * @param {Person[]} everybody
 * @param {() => unknown} then
 */
function correct(screen, person, everybody, then) {
  const { words, director: token, signal } = screen;
  const amendment = (
    /** @type {string} */ key,
    /** @type {string} */ title,
    /** @type {(values: Record<string, string>) => object} */ body,
    fields = () => /** @type {Child[]} */ ([]),
  ) => {
    const send = async (/** @type {Record<string, string>} */ values) => {
      await ask(`people/${key.split(' ')[0]}`, {
        token,
        signal,
        body: { player: person.id, why: values.why, ...body(values) },
      });
      dialog.close();
      await then();
    };
    return button(
      key,
      title,
      () => askWhy(screen, title, send, element('p', '', element('b', '', titled(person))), ...fields()),
      'small',
    );
  };
  const others = () => {
    /** @type {[string, string][]} */
    const options = everybody.flatMap((other) => (other.id === person.id ? [] : [[other.id, titled(other)]]));
    const made = picker(words.sheIs, 'into', [['', words.choose], ...options], person.mayBe[0] ?? '');
    made.querySelector('select')?.setAttribute('required', '');
    return [element('p', '', words.mergeHint), made];
  };
  const evening = (/** @type {Person['evenings'][number]} */ { tournament, name }) =>
    element(
      'li',
      '',
      row(
        element('span', 'wide wrapped', tournament, name !== person.name && element('small', 'quiet', ` ${name}`)),
        amendment(
          `split ${tournament}`,
          words.split,
          ({ into }) => ({ tournaments: [tournament], into }),
          () => [
            field(words.whoPlayed(tournament), 'into', {
              required: '',
              maxlength: 60,
              value: name !== person.name && name,
            }),
          ],
        ),
      ),
    );
  const dialog = showDialog(
    screen,
    titled(person),
    row(
      amendment(
        'rename',
        words.rename,
        ({ to, nickname }) => ({ to, nickname: Boolean(nickname) }),
        () => [
          field(words.newName, 'to', { required: '', maxlength: 60, value: person.name }),
          field(words.asNickname, 'nickname', { type: 'checkbox' }),
        ],
      ),
      amendment('merge', words.merge, ({ into }) => ({ into }), others),
      amendment(
        'merge number',
        words.giveNumber,
        ({ into }) => ({ into, newNumber: true }),
        () => [field(words.memberNumber, 'into', { required: '', maxlength: 30 })],
      ),
      ...person.formerIds.map((id) =>
        amendment(`split id ${id}`, words.unmerge(person.evenings.find((one) => one.id === id)?.name ?? id), () => ({
          player: id,
        })),
      ),
      person.fullName !== null &&
        amendment(
          'forget',
          words.forget,
          () => ({}),
          () => [element('p', '', words.forgetQuestion(person.fullName ?? ''))],
        ),
    ),
    element('h3', '', words.evenings),
    element('ul', 'list', ...person.evenings.toReversed().map(evening)),
  );
}

/** @param {Screen} screen */
export const showPeople = async (screen) => {
  const { words, lang, director: token, signal } = screen;
  const [search, list, log] = [
    field(words.search, 'search', { type: 'search' }),
    element('ul', 'list'),
    element('div'),
  ];
  /** @type {Person[]} */
  let people = [];
  const line = (/** @type {Person} */ person) => {
    const doubts = people.filter(({ id }) => person.mayBe.includes(id)).map((other) => words.mayBeSame(titled(other)));
    return element(
      'li',
      '',
      row(
        element(
          'span',
          'wide wrapped',
          element('bdi', '', titled(person)),
          element(
            'small',
            'quiet block',
            [person.fullName, words.eveningCount(person.evenings.length)].filter(Boolean).join(' · '),
          ),
          ...[...doubts, ...(person.mayBeTwo ? [words.mayBeTwo] : [])].map((doubt) =>
            element('small', 'wrong block', doubt),
          ),
        ),
        button(`person ${person.id}`, words.edit, () => correct(screen, person, people, load), 'small'),
      ),
    );
  };
  const draw = () => {
    const typed = search.querySelector('input')?.value.trim().toLowerCase() ?? '';
    redraw(
      list,
      ...people.filter((one) => `${titled(one)} ${one.fullName ?? ''}`.toLowerCase().includes(typed)).map(line),
    );
  };
  const load = async () => {
    /** @type {Api['People']} */
    const answer = await ask(`people?lang=${lang}`, { token, signal });
    const entry = (/** @type {Api['RegisterEntry']} */ { time, text }) =>
      element('li', 'wrapped', text, element('small', 'quiet block', new Date(time).toLocaleString(words.locale)));
    ({ people } = answer);
    draw();
    redraw(
      log,
      answer.entries.length > 0 &&
        panel(words.corrections, element('ul', 'list', ...answer.entries.toReversed().map(entry))),
    );
  };
  search.addEventListener('input', draw);
  const main = shell(screen, words.people);
  await load();
  main.append(panel(null, people.length > 0 ? search : element('p', 'quiet', words.nothingYet), list), log);
};
