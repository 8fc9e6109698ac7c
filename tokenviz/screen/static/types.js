// What a screen and its transport exchange. screen.py has the Python side.

/**
 * @typedef {object} Action
 * @property {string} kind "act", "move", "upload", "download", "slide", "advance", "cancel",
 *   "explain", "retry", "draw", or one of the transport's own
 * @property {string} [key] the block that the action is about
 * @property {unknown} [value]
 * @property {File[]} [files]
 * @property {boolean} [isTyping] a newer action with the same key makes this one unnecessary
 * @property {boolean} [isQuiet] the results on the screen are still right while this one waits
 *
 * @typedef {object} Drawing
 * @property {string} page
 * @property {string} html
 * @property {Record<string, Part>} parts
 * @property {Record<string, string>} [working] the digest of the unfinished job in each slot
 * @property {Record<string, Record<string, Drawing>>} [foreseen] by a control's key and value:
 *   drawings that were made in advance, to show until Python answers that choice
 *
 * @typedef {{kind: string} & Record<string, any>} Part
 *
 * @typedef {object} Reply
 * @property {Drawing} [screen]
 * @property {Record<string, number>} [progress] of each job, from 0 to 1
 * @property {string} [fileName] with `content`, a download
 * @property {BlobPart} [content]
 * @property {string | null} [slide]
 * @property {{digest: string, step: number, indexes: number[], html: string}} [explained] a working
 * @property {string} [failure] why the transport got no answer from Python
 *
 * @typedef {object} Transport
 * @property {(action: Action) => void} send must lead to exactly one call of `receive`
 * @property {boolean} [ownsKeys] the player and the deck may take keys from the whole document
 * @property {(pending: Action[]) => void} [onPending] the actions that have no reply yet
 * @property {(position: Record<string, unknown>) => void} [onPosition] the player or the deck moved
 * @property {() => void} [cancel] ends long work at once, in place of a "cancel" action
 * @property {(page: string, parameters: Record<string, string>) => string | null} [href]
 *   a link to a page, or null if there is no such page
 * @property {(drawing: Drawing) => Promise<string[] | undefined>} [readySlides]
 *   this drawing's slides, if they were made in advance
 *
 * @typedef {(action: Action) => void} Send
 */

export {};
