/** A phone shows only the first of the open panels. */
export const narrowScreen = matchMedia("(max-width: 860px)");
export const wideScreen = matchMedia("(min-width: 1750px)");
