// The shape of what tokenviz/views/replay sends. An "index" is a piece's position in `Run.pieces`.

/** @typedef {number | string | number[]} Value */

/**
 * A sentence: its template's number, then the values that fill it. Empty if there is none.
 * @typedef {[number, ...Value[]] | []} Phrase
 */

/**
 * `label` alternates the user's text with our marks. `made` and `removed` are steps, or 0 for none.
 * @typedef {[index: number, label: string[], colour: string, made: number, removed: number]} Piece
 */

/**
 * A value that holds from each of these steps until the next.
 * @typedef {[steps: number[], values: number[]]} Series
 */

/**
 * A token in a text. It is drawn from step `from` up to, but not at, step `until`.
 * @typedef {[from: number, until: number, line: number, span: number, colour: string,
 *   changed: number, index: number]} Chip
 */

/**
 * A stretch of running text, which holds several tokens where they share a character.
 * @typedef {[from: number, until: number, line: number, span: number, colour: string,
 *   changed: number, indices: number[], text: string[]]} Cell
 */

/**
 * How to draw one kind of candidates. A row's values fill the three templates.
 * @typedef {object} Board
 * @property {string} title
 * @property {string} what
 * @property {string} figure
 * @property {string} detail
 * @property {Record<string, string>} tags the word for each mark
 * @property {string} question empty if there is nothing to predict
 * @property {string} clue shown with each choice in the prediction game
 * @property {string} advice on how to use the clues
 * @property {[column: number, sign: number] | null} hint the clue that points to the answer
 * @property {Record<string, string>} offers by mark, the label of the button that forks the run
 */

/** @typedef {[bar: number, ...Value[]]} Row */

/**
 * @typedef {object} Frame
 * @property {Phrase} say
 * @property {string} kind the key of its marks in the listing
 * @property {number} board
 * @property {Row[]} rows
 * @property {string} marks one letter per row: "w" was chosen, "t" tied with it, "u" went up
 * @property {Phrase} note
 */

/**
 * The pieces that a Unigram step removed. A piece's index is `row[1]`.
 * @typedef {{note: Phrase, pieces: [Phrase, Row][]}} Round
 */

/**
 * @typedef {object} Sample
 * @property {Chip[]} chips
 * @property {Cell[]} cells
 * @property {string} text
 * @property {[start: number, end: number, tokenStart: number, tokenEnd: number][]} spans
 * @property {Series} count
 * @property {Record<number, string>} bytes by index
 * @property {string} note
 */

/**
 * A word's lattice. A state has an entry for each edge, which is empty once the piece is removed.
 * @typedef {object} WordLattice
 * @property {string} name
 * @property {[index: number, start: number, end: number, row: number][]} edges
 * @property {[steps: number[], states: [share?: number, chance?: string, best?: number][][]]} states
 * @property {number} all how many edges there are, drawn or not
 */

/** @typedef {{words: WordLattice[], opening: number}} Lattices */

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {Series} tokens
 * @property {Series | null} premium in hundredths; null where lost text would fake it
 * @property {boolean} lost
 * @property {Phrase} [wait] how long it waits for a real tokenizer's merges
 */

/**
 * @typedef {object} Replay
 * @property {string} name
 * @property {string[]} templates
 * @property {Record<string, string>} terms
 * @property {Piece[]} pieces
 * @property {"newest" | "likeliest"} shelf which pieces the vocabulary panel shows
 * @property {string} unchanged what to say of a piece that no step made or removed
 * @property {string} findNote
 * @property {boolean} isReal whether its merges are a real tokenizer's, which no count predicts
 * @property {boolean} isLogarithmic whether the slider gives most of its length to the early steps
 * @property {Board[]} boards
 * @property {Frame[]} frames
 * @property {number[]} sizes
 * @property {number} inherited how many entries came from a starting tokenizer; few are in `pieces`
 * @property {[step: number, indices: number[]][]} likeliest Unigram: the head of the vocabulary
 * @property {[step: number, byIndex: Record<number, string>][]} probabilities for a tiny corpus
 * @property {Record<number, Round>} rounds by step
 * @property {Board} roundBoard
 * @property {Listing | null} listing
 * @property {Workings | null} workings
 * @property {[Phrase, index: number][]} kept Unigram: the pieces that no step removed
 * @property {Record<number, Series>} ids of the sample's pieces, unless an id is an index
 * @property {Sample} sample
 * @property {{title: string, values: number[], note?: string}} curve
 * @property {Lattices | null} lattices
 * @property {Landmark[]} landmarks
 * @property {{counts: number[], chips: Chip[], encoded: Chip[]} | null} blackboard
 * @property {{title: Phrase, rows: Language[], note?: Phrase,
 *   served: Record<number, [rows: number[], note: Phrase]>} | null} languages
 */

/**
 * The textbook trainer's code. Lines count from 1, and a step's first row fills each value.
 * @typedef {object} Listing
 * @property {string} file
 * @property {string[]} lines
 * @property {Record<string, {lines: number[], values: Record<number, string>, note: string}>} marks
 * @property {string} note how this run differs from the code
 */

/**
 * For a small corpus, each step's own pair or piece, and workings by "step:indexes".
 * @typedef {{own: number[][], html: Record<string, string>, isLong: boolean}} Workings
 * @typedef {{step: number, indexes: number[], html: string}} WorkingAnswer
 */

/** @typedef {[step: number, name: string]} Landmark */

/**
 * @typedef {object} Lane
 * @property {Replay} replay
 * @property {number[]} steps its step at each position of the shared timeline
 * @property {[from: number, until: number, index: number][]} only
 * @property {Series} onlyCount
 * @property {Phrase} parting its half of the sentence on where the runs first differ
 */

/**
 * @typedef {object} Pair
 * @property {[Lane, Lane]} lanes
 * @property {"merges" | "entries" | "steps"} unit what the timeline counts
 * @property {number[]} counts how many of them, at each position
 * @property {number} opening the position to open at
 * @property {string} note
 * @property {Landmark[]} landmarks
 */

/**
 * What a link needs in order to open the player as it is. `piece` is an index.
 * @typedef {{step: number, piece: number | null, predict: boolean}} PlayerState
 */

/**
 * Where a clicked token and its word are in the sample, in code points. `lane` is 0 or 1.
 * @typedef {{start: number, end: number, tokenStart: number, tokenEnd: number,
 *   lane: number}} ClickedToken
 */

/**
 * @typedef {object} Options
 * @property {number} [step]
 * @property {number | null} [piece] the Unigram piece to open, which also decides the step
 * @property {boolean} [predict] whether the prediction game is on
 * @property {(state: PlayerState) => void} [onChange] called when the user comes to rest
 * @property {(step: number) => void} [onStep] likewise, but only for a new step
 * @property {(word: string, step: number, clicked: ClickedToken) => void} [onToken]
 * @property {(step: number, indexes: number[]) => void} [onWorking] asks the host for a working
 * @property {(step: number, indexes: number[]) => void} [onChoose] asks the host to fork the run
 * @property {() => void} [onNewWords] asks the host for a fresh practice question
 * @property {WorkingAnswer | null} [working] the host's answer
 * @property {boolean} [compact] only the main panels
 * @property {boolean} [foldTools] keep the less used controls behind a "Tools" button
 * @property {boolean} [large] bigger type
 * @property {boolean} [autoplay]
 * @property {false | "focus" | "page"} [keys]
 */

/**
 * What the controls drive: one run, or two.
 * @typedef {object} Stage
 * @property {HTMLElement} element
 * @property {HTMLElement[]} tools its own controls, which join the shared ones
 * @property {number} last
 * @property {boolean} [isLogarithmic]
 * @property {Landmark[]} landmarks
 * @property {(step: number) => string} position
 * @property {(step: number) => void} show
 * @property {(by: number) => boolean} [nudge] true if it took a step within the step
 * @property {() => boolean} [isMidStep]
 * @property {() => Omit<PlayerState, "step">} [state]
 * @property {(index: number | null) => void} [openPiece]
 * @property {(on: boolean) => void} [setPredicting]
 * @property {(answer: WorkingAnswer) => void} [receiveWorking]
 */

/**
 * What a stage may ask of the player.
 * @typedef {object} Remote
 * @property {(step: number) => void} seek
 * @property {() => void} pause
 * @property {Options} options
 */

export {};
