// What the site adds to a screen's actions and replies. browser/visit.py has the Python side.

/** @import * as screen from "../../screen/static/types.js" */

/**
 * @typedef {screen.Action & {page?: string, url?: Record<string, string>, isRepeated?: boolean,
 *   earlier?: Record<string, string>}} Request
 *   The site's own kinds are "open", "go" and "restore". `url` is the browser's, unless it is given.
 *   A repeated action was made before Python had loaded, and is sent again after Back or a reload.
 *
 * @typedef {screen.Drawing & Remembered} Screen
 *
 * @typedef {object} Remembered
 * @property {Record<string, string>} url
 * @property {Record<string, string>} kept texts too long for the URL, by digest
 * @property {Record<string, string>} choices
 * @property {Record<string, string>} packed the choices, with a digest in place of each long text
 * @property {Record<string, string[]>} files the names of the uploads in use
 *
 * @typedef {screen.Reply & {screen?: Screen, fetched?: string[]}} Reply
 *   `fetched` lists the files that Python read from the site.
 */

export {};
