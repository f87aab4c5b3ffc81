/** The diagram id in the URL, if the URL is that of an exercise. */
export const EXERCISE_DIAGRAM_ID = /^\/d\/([^/]+)\/exercise$/.exec(location.pathname)?.[1];
