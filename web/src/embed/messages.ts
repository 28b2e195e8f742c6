// What the built docs and the iframe page say to gen-play.js.

/** Sent to an element, to put the cursor in its source: at the Point that is the detail, if there is one. */
export const editEvent = "genplay-edit";

export interface Point {
  x: number;
  y: number;
}

/** Posted by the iframe page to its parent. */
export interface HeightMessage {
  genplayHeight: number;
}
