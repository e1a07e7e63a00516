// Fills a daemon's store through the API.

export const post = async (daemon, route, body = {}) => (await daemon.ok('POST', route, body)).json();

/** `shots` holds each shot's fields by its name. Gives the finished run. */
export async function makeRun(daemon, head, shots) {
  const { id } = await post(daemon, '/v1/runs', head);
  const waiting = Object.entries(shots);
  await Promise.all(Array.from({ length: 8 }, async () => {
    for (let next; (next = waiting.shift());) await post(daemon, `/v1/runs/${id}/results`, { name: next[0], shot: next[1] });
  }));
  return post(daemon, `/v1/runs/${id}/finish`, { names: Object.keys(shots) });
}

export async function makeReferences(daemon, head, shots) {
  const run = await makeRun(daemon, head, shots);
  await post(daemon, `/v1/runs/${run.id}/approve`);
  return run;
}

/** Each result's review, by its name. */
export const reviewsOf = (daemon, { id }) => async () =>
  Object.fromEntries((await daemon.get(`/v1/runs/${id}`)).json().results.map(({ name, review }) => [name, review]));
