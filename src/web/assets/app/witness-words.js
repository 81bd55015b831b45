// The words for draws, signing and a player's proof.

import { filled } from './sentence.js';

const en = {
  proof: 'Your proof',
  proofHint:
    'This phone keeps what the club has signed for it. Save it before you leave, since the page cannot be opened while the server is off. If you save it early, check it together with the file that the club publishes.',
  keptProofs: 'Proof that this device keeps',
  saveWitness: 'Save my proof',
  witnessFile: 'witness',
  saved: 'Saved',
  savedWhole: 'Drop the file in the checker. It needs nothing else.',
  savedOwnPart:
    'The file has what this phone has seen so far, and no games. Drop it in the checker together with the file that is published at the end.',
  whereChecker:
    'The checker is the file checker.html, among the downloads of each release of amerikaner-replay. Get it there, or from somebody you trust, and not from the organizer.',
  noWitness: 'This browser cannot keep a key, so your moves are not signed, and you get no proof.',
  lostWitness:
    'This phone knows only what it has seen at this address. What it saw at another, or what another phone saw, is lost unless you saved it there.',
  contradiction:
    'The server has told this phone something that it had not signed, or has gone back on it. Save your proof, and say so.',
  otherKey:
    'Another phone or browser signs for you, so you cannot play from this one. Go back to it, or ask for a new link.',
  forged: 'The server has a move in your seat that this phone did not sign. Save your proof, and say so.',
  sayIt: 'A poor connection can do that. If it happens again, say so.',
  parts: {
    in: '✓ Your phone took part in the draw.',
    'left-out': 'Your phone offered to take part in the draw, and was left out.',
    lost: 'Your phone sent its part of the draw, and the draw lacks it.',
    absent: 'Your phone had no part in the draw.',
  },
  sawDice: 'Were these the dice that you saw rolled, after the roll call?',
  yes: 'Yes',
  noOrUnseen: 'No, or I did not see',
  fromDice: filled('Drawn with the dice {0} {1}'),
  fromPhones: filled('Drawn by the phones of {0}.'),
  noValueFrom: filled('No value came from {0}.'),
  drawing: 'Drawing…',
  shuffling: 'Shuffling…',
  drawRound: filled('Draw round {0}'),
  drawFinal: 'Draw the final',
  drawHint: filled('Present: {0}. Ask them to look at their phones, which make the draw together.'),
  withDice: 'No phones? Use dice',
  askAgain: 'Ask the phones again',
  askAgainHint: 'Every audit shows that the draw was begun again. In a room, dice are better.',
  newLinks: 'New links for everybody',
  newLinksQuestion:
    'For when the address has changed, or all phones must start anew. Every player must scan her new code.',
  clientHint:
    'This copy of the pages does not come from the organizer. Paste the link that you were given, and play from here.',
  notALink: 'Paste a player’s whole link, which begins with https://',
};

/** @type {typeof en} */
const no = {
  proof: 'Beviset ditt',
  proofHint:
    'Telefonen tar vare på det klubben har signert for den. Lagre det før du går, for siden kan ikke åpnes når serveren er av. Lagrer du tidlig, kontrollerer du det sammen med filen klubben deler.',
  keptProofs: 'Bevis som denne enheten har',
  saveWitness: 'Lagre beviset mitt',
  witnessFile: 'vitne',
  saved: 'Lagret',
  savedWhole: 'Slipp filen i kontrollsiden. Den trenger ikke noe annet.',
  savedOwnPart:
    'Filen har det telefonen har sett så langt, og ingen kamper. Slipp den i kontrollsiden sammen med filen som deles til slutt.',
  whereChecker:
    'Kontrollsiden er filen checker.html, som ligger blant nedlastingene til hver utgave av amerikaner-replay. Hent den der, eller fra noen du stoler på, og ikke fra arrangøren.',
  noWitness:
    'Denne nettleseren kan ikke ta vare på en nøkkel, så trekkene dine signeres ikke, og du får ikke noe bevis.',
  lostWitness:
    'Telefonen vet bare det den har sett på denne adressen. Det den så på en annen, eller det en annen telefon så, er tapt hvis du ikke lagret det der.',
  contradiction:
    'Serveren har sagt noe til telefonen som den ikke hadde signert, eller har gått tilbake på det. Lagre beviset ditt, og si fra.',
  otherKey:
    'En annen telefon eller nettleser signerer for deg, så du kan ikke spille fra denne. Gå tilbake til den, eller be om en ny lenke.',
  forged: 'Serveren har et trekk på plassen din som denne telefonen ikke signerte. Lagre beviset ditt, og si fra.',
  sayIt: 'Det kan skyldes dårlig nett. Si fra hvis det skjer igjen.',
  parts: {
    in: '✓ Telefonen din var med i trekningen.',
    'left-out': 'Telefonen din tilbød seg å være med i trekningen, og ble utelatt.',
    lost: 'Telefonen din sendte sin del av trekningen, og trekningen mangler den.',
    absent: 'Telefonen din var ikke med i trekningen.',
  },
  sawDice: 'Var det disse terningene du så bli kastet, etter oppropet?',
  yes: 'Ja',
  noOrUnseen: 'Nei, eller jeg så ikke',
  fromDice: filled('Trukket med terningene {0} {1}'),
  fromPhones: filled('Trukket av telefonene til {0}.'),
  noValueFrom: filled('Det kom ingen verdi fra {0}.'),
  drawing: 'Trekker …',
  shuffling: 'Stokker …',
  drawRound: filled('Trekk runde {0}'),
  drawFinal: 'Trekk finalen',
  drawHint: filled('Til stede: {0}. Be dem se på telefonene, som gjør trekningen sammen.'),
  withDice: 'Ingen telefoner? Bruk terninger',
  askAgain: 'Spør telefonene igjen',
  askAgainHint: 'Alle kontroller viser at trekningen ble begynt på nytt. I en sal er terninger bedre.',
  newLinks: 'Nye lenker til alle',
  newLinksQuestion:
    'Til når adressen er endret, eller alle telefoner må begynne på nytt. Hver spiller må skanne den nye koden sin.',
  clientHint: 'Denne kopien av sidene kommer ikke fra arrangøren. Lim inn lenken du har fått, og spill herfra.',
  notALink: 'Lim inn hele lenken til en spiller. Den begynner med https://',
};

export const WITNESS_WORDS = { en, no };
