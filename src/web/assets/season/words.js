// The words of a season, in its own file and in the archive.

const en = {
  season: 'Season',
  evenings: 'Evenings',
  places: 'Places at the table',
  contracts: (/** @type {number} */ made, /** @type {number} */ bids) => `Contracts made: ${made} of ${bids}`,
  recordPlot: 'Her score, added up evening by evening',
  skill: 'Skill',
  luck: 'Luck',
  roundsPlayed: 'Rounds',
  skillMeans:
    'Skill is points for a round with luck taken out. The truth lies on the line 19 times of 20. Where a place is a range, those players cannot be told apart yet.',
  skillPlot: 'Her points and her skill, added up game by game',
  ownMoves: 'Her own moves, against an expert’s',
  skillParts: { bidding: 'Bidding', declaring: 'Declaring', partnering: 'As partner', defence: 'Defence' },
  perRound: 'Points for a round',
  herCards: 'Her cards',
  toSeason: '← The season',
  won: 'Won by',
};

/** @type {typeof en} */
const no = {
  season: 'Sesong',
  evenings: 'Kvelder',
  places: 'Plasseringer ved bordet',
  contracts: (made, bids) => `Klarte bud: ${made} av ${bids}`,
  recordPlot: 'Scoren hennes, lagt sammen kveld for kveld',
  skill: 'Dyktighet',
  luck: 'Flaks',
  roundsPlayed: 'Runder',
  skillMeans:
    'Dyktighet er poeng per runde uten flaksen. Sannheten ligger på streken 19 av 20 ganger. Der plassen er et spenn, kan de spillerne ikke skilles ennå.',
  skillPlot: 'Poengene og dyktigheten hennes, lagt sammen kamp for kamp',
  ownMoves: 'Hennes egne trekk, mot en eksperts',
  skillParts: { bidding: 'Budgivning', declaring: 'Som budvinner', partnering: 'Som makker', defence: 'Forsvar' },
  perRound: 'Poeng per runde',
  herCards: 'Kortene hennes',
  toSeason: '← Sesongen',
  won: 'Vunnet av',
};

export const SEASON_WORDS = { en, no };
