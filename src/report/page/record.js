// What holds for the whole record: the audit, and the rulings.

/**
 * The reason for another seat's refusal can tell what it holds.
 * @param {Sight} sight
 * @param {Finding} finding
 */
function findingText(sight, { message, code, seat, step }) {
  const isOpen = step === null || sees(sight, seat);
  return isOpen ? `${message[sight.lang]} [${code}]` : sight.words.privateFinding;
}

/**
 * @param {Sight} sight
 * @param {Finding} finding
 */
function findingLine(sight, finding) {
  const { step, seat } = finding;
  const frame = step === null ? undefined : sight.game.frames.findLast((it) => it.step === step);
  const who = frame && seat !== null && sight.game.lineups[frame.lineup][seat]?.[sight.lang];
  const place = `${sight.words.step} ${step}`;
  return element('p', finding.wrong ? 'alert wrong' : 'alert',
    step !== null && (frame ? linkTo(sight, frame, place) : place), who && `, ${who}`, step !== null && ': ',
    findingText(sight, finding));
}

/**
 * @param {Sight} sight
 * @param {boolean} linkIsBroken
 */
function drawAlerts(sight, linkIsBroken) {
  const { game, words } = sight;
  fill('alerts',
    ...game.checks.findings.map((finding) => findingLine(sight, finding)),
    game.omitted > 0 && element('p', 'alert', `${words.omitted} ${game.omitted}`),
    linkIsBroken && element('p', 'alert', words.noSuchPlace));
}

/** @param {Sight} sight */
function drawChecks(sight) {
  const { game: { checks }, words } = sight;
  const levels = checks.levels.map(({ name, held }) => {
    const [title, proves, provesNot] = words.levels[name];
    return element('li', held ? 'held' : '',
      element('b', '', `${held ? '✓' : '–'} ${title}: ${held ? words.held : words.notShown}`),
      element('p', 'quiet', `${words.proves} ${proves} ${words.provesNot} ${provesNot}`));
  });
  fill('checks',
    element('h2', '', words.checks),
    ...checks.findings.map((finding) => findingLine(sight, finding)),
    element('ul', 'levels', ...levels),
    ...checks.notes.map((note) => element('p', '', note)),
    element('p', '', `${words.head} (${words.entry.toLowerCase()} ${checks.entries}): `, element('code', '', checks.head)),
    element('p', 'quiet', words.trust));
}

/** @param {Sight} sight */
function drawNotices(sight) {
  const { game, words, lang } = sight;
  const list = element('ul', '');
  for (const notice of game.notices) {
    list.append(element('li', '', linkTo(sight, notice, `${words.entry} ${notice.entry}`), ': ', notice.text[lang]));
  }
  fill('notices', ...(game.notices.length > 0 ? [element('h2', '', words.notices), list] : []));
}
