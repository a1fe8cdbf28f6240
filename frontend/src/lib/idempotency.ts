// Idempotency keys for the requests that make jobs, so that a double click or a retry makes one job.
import { useState } from "react";

/** A fast server answers between the two clicks of a double click, so a key outlives its success. */
const DOUBLE_CLICK_MS = 2000;

// `crypto.randomUUID` is missing on pages that are served over plain HTTP.
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

export type SendOnce = <Reply>(request: unknown, send: (key: string) => Promise<Reply>) => Promise<Reply>;

/** Equal requests get the same key until one has succeeded. After that, asking again means a new job. */
export function createSendOnce(): SendOnce {
  const keys = new Map<string, { key: string; expires: number }>();
  return async (request, send) => {
    const text = JSON.stringify([request]);
    const held = keys.get(text);
    const entry = held && Date.now() < held.expires ? held : { key: newKey(), expires: Infinity };
    keys.set(text, entry);
    // If this try fails, its retry needs the key however late it comes.
    entry.expires = Infinity;
    const reply = await send(entry.key);
    entry.expires = Date.now() + DOUBLE_CLICK_MS;
    return reply;
  };
}

/** As in `sendOnce(body, (idempotency_key) => unwrap(api.POST(path, { body: { ...body, idempotency_key } })))`. */
export function useSendOnce(): SendOnce {
  return useState(createSendOnce)[0];
}
