import { notSent } from '../../../protocol/errors.ts';
import { fromUtf8, toPayload } from '../../../protocol/payload.ts';
import { isName, type Value } from '../../../protocol/variables/entry.ts';
import { MAX_NAME_BYTES } from '../../../protocol/variables/limits.ts';

export function checkName(name: unknown): void {
  if (!isName(name))
    throw notSent('bad-option', `A shared variable's name must be text of 1 to ${MAX_NAME_BYTES} bytes.`);
}

export function toValue(data: unknown, limitBytes: number): Value {
  if (data === undefined) throw notSent('bad-data', 'Give a value. To unset a variable, use delete().');
  if (data instanceof Uint8Array)
    throw notSent('bad-data', 'A shared variable holds text or JSON. Put bytes in as base64 text.');
  const { kind, bytes } = toPayload(data, undefined, limitBytes);
  return { kind, text: fromUtf8(bytes) };
}
