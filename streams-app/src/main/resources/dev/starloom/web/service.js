// @ts-check

/**
 * Reads one of the service's routes. A refusal's text is written for the reader.
 * @param {string} route
 * @returns {Promise<unknown>}
 */
export async function ask(route) {
  // Built from parts, since fetch refuses an address that has a login in it.
  const url = new URL(`page/${route}`, location.origin + location.pathname);
  const response = await fetch(url).catch(() => {
    throw new Error('The service does not answer.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {unknown} failure */
export const why = (failure) => (failure instanceof Error ? failure.message : String(failure));
