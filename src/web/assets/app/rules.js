// The rules in brief, as they are at one table. REGLER.md has them in full.
/** @import { Language } from '../shared/types.d.ts' */
/** @import { Rules } from './types.d.ts' */

/**
 * @param {Rules} rules
 * @param {Language} lang
 */
export function rulesInBrief({ minsteBud: lowest, medByttekort: hasKitty, budvinnerFaktor: factor, målPoeng: target, antallRunder: rounds, amerikaner }, lang) {
  const noTrump = amerikaner === 'ALENE_UTEN_TRUMF';
  const en = [
    `Bid the number of tricks that you and an unknown partner will take, from ${lowest} up, or pass for good. The highest bidder is the declarer.`,
    hasKitty && 'The declarer takes the kitty, and discards as many cards face down.',
    'The declarer names trump, and calls a trump card that she does not have. Whoever holds it is her partner, and must play it in the first trick.',
    'The declarer leads trump if she can. Follow suit if you can; otherwise play any card. The highest trump takes the trick, or else the highest card of the suit led.',
    `If they make the bid, the partner gets that many points and the declarer ${factor === 2 ? 'twice as many' : 'the same'}. If not, they lose as much. The others get one point for each trick.`,
    amerikaner === 'MED_MAKKER'
      ? `AMERIKANER is all tricks with a partner, for ${target / 2} and ${target / 4} points. SOLO is all tricks alone, for ${target}.`
      : `AMERIKANER is all tricks alone${noTrump ? ', with no trump' : ''}, for ${target} points.`,
    rounds ? `The highest score after round ${rounds} wins.` : `The game ends when a player has ${target} points.`,
  ];
  const no = [
    `By hvor mange stikk du og en ukjent makker skal ta, fra ${lowest} og opp, eller pass for godt. Høyeste bud vinner.`,
    hasKitty && 'Budvinneren tar opp talongen og vraker like mange kort, med bildesiden ned.',
    'Budvinneren velger trumf og etterlyser en trumf hun ikke har. Den som har kortet, er makker og må legge det i første stikk.',
    'Budvinneren spiller ut trumf hvis hun kan. Følg farge hvis du kan, ellers kan du legge hva som helst. Høyeste trumf tar stikket, ellers høyeste kort i fargen som er spilt ut.',
    `Klarer de budet, får makkeren så mange poeng og budvinneren ${factor === 2 ? 'det dobbelte' : 'det samme'}. Ellers trekkes de like mye. De andre får ett poeng per stikk.`,
    amerikaner === 'MED_MAKKER'
      ? `AMERIKANER er alle stikk med makker, for ${(target / 2).toLocaleString('nb')} og ${(target / 4).toLocaleString('nb')} poeng. SOLO er alle stikk alene, for ${target}.`
      : `AMERIKANER er alle stikk alene${noTrump ? ', uten trumf' : ''}, for ${target} poeng.`,
    rounds ? `Den som har flest poeng etter runde ${rounds}, vinner.` : `Kampen er over når en spiller har ${target} poeng.`,
  ];
  return (lang === 'no' ? no : en).flatMap((sentence) => sentence || []);
}
