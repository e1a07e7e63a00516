// Ways to keep requests from piling up.
import { isAbort } from './api.js';

/**
 * Runs one job at a time, always for the newest state: however many calls come while it is busy,
 * they make one more run. A job that is out of date gets `patience` milliseconds from its start to
 * finish, so that a drag shows frames as it goes but a slow one does not hold up the next.
 * @param {(signal: AbortSignal) => Promise<void>} job
 * @param {{signal: AbortSignal, onError: (error: unknown) => void, patience?: number}} options
 */
export function newestOnly(job, { signal, onError, patience = 0 }) {
  /** @type {AbortController | null} */
  let running = null;
  let started = 0;
  let isStale = false;
  let timer = 0;
  signal.addEventListener('abort', () => running?.abort());

  async function run() {
    do {
      const controller = (running = new AbortController());
      isStale = false;
      started = performance.now();
      await job(controller.signal).catch((error) => isStale || controller.signal.aborted || isAbort(error) || onError(error));
      clearTimeout(timer);
    } while (isStale && !signal.aborted);
    running = null;
  }

  return () => {
    if (signal.aborted || isStale) return;
    if (!running) return void run();
    isStale = true;
    const wait = started + patience - performance.now();
    if (wait <= 0) running.abort();
    else timer = setTimeout(() => running?.abort(), wait);
  };
}

/** Lets `width` jobs run at once, and drops those that are called off while they wait. @param {number} width */
export function lane(width) {
  /** @type {(() => void)[]} */
  const waiting = [];
  /** @template T @param {() => Promise<T>} job @param {AbortSignal} signal */
  return async (job, signal) => {
    if (width > 0) width--;
    else await new Promise((resolve) => waiting.push(() => resolve(null)));
    try {
      signal.throwIfAborted();
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else width++;
    }
  };
}

/** @param {number} milliseconds @param {AbortSignal} signal */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Runs the job again and again while the tab is in view, until the signal. A failed try is left
 * for the next to make good: what is on the screen is still worth reading.
 * @param {() => Promise<void>} job @param {number} milliseconds @param {AbortSignal} signal */
export function poll(job, milliseconds, signal) {
  setTimeout(async () => {
    if (signal.aborted) return;
    if (!document.hidden) await job().catch(() => {});
    poll(job, milliseconds, signal);
  }, milliseconds);
}
