import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { createSendOnce } from "./idempotency";

const echo = (key: string) => Promise.resolve(key);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("both clicks of a double click send one key, and a later click another", async () => {
  const sendOnce = createSendOnce();
  const first = await sendOnce({ seed: 1 }, echo);
  vi.advanceTimersByTime(400);
  expect(await sendOnce({ seed: 1 }, echo)).toBe(first);
  expect(await sendOnce({ seed: 2 }, echo)).not.toBe(first);
  vi.advanceTimersByTime(5000);
  expect(await sendOnce({ seed: 1 }, echo)).not.toBe(first);
});

test("a retry sends the key of the try that failed, however late", async () => {
  const sendOnce = createSendOnce();
  const failed = await sendOnce({}, (key) => Promise.reject(new Error(key))).catch(String);
  vi.advanceTimersByTime(3_600_000);
  expect(failed).toBe(`Error: ${await sendOnce({}, echo)}`);
});
