import { createHash } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';

const COSTUME = '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>';
const FIELDS = [
  'OPTION',
  'PART',
  'POSE',
  'SLOT',
  'DETAIL',
  'FAILURE',
  'CHANGE',
  'LIST',
  'BROADCAST_OPTION',
  'STOP_OPTION',
];

/** An opcode without a category is the extension's. An input is text, a block, or a list of blocks. */
export const block = (opcode: string, inputs = {}) => ({
  opcode: opcode.includes('_') ? opcode : `cloudpost_${opcode}`,
  inputs,
});

export const when = (broadcast: string) =>
  block('event_whenbroadcastreceived', { BROADCAST_OPTION: broadcast });

export const note = (list: string, ...parts) =>
  block('data_addtolist', {
    LIST: list,
    ITEM: parts.reduceRight((STRING2, STRING1) => block('operator_join', { STRING1, STRING2 })),
  });

/** An .sb3 whose stage has these scripts, and the lists that they name. */
export function projectOf(scripts): Uint8Array {
  const blocks = {};
  const lists = {};
  let count = 0;

  function add([{ opcode, inputs }, ...rest], parent) {
    const id = `block${count++}`;
    const json = { opcode, parent, topLevel: !parent, shadow: false, inputs: {}, fields: {}, x: 0, y: 0 };
    for (const [name, value] of Object.entries(inputs)) {
      if (name === 'LIST') lists[value] = [value, []];
      if (FIELDS.includes(name)) json.fields[name] = [value, value];
      else json.inputs[name] = typeof value === 'string' ? [1, [10, value]] : [2, add([value].flat(), id)];
    }
    blocks[id] = { ...json, next: rest.length > 0 ? add(rest, id) : null };
    return id;
  }
  for (const script of scripts) add(script, null);

  const assetId = createHash('md5').update(COSTUME).digest('hex');
  const costumes = [{ name: 'blank', assetId, md5ext: `${assetId}.svg`, dataFormat: 'svg' }];
  const stage = { isStage: true, name: 'Stage', variables: {}, lists, blocks, costumes, sounds: [] };
  const project = { targets: [stage], extensions: ['cloudpost'], meta: { semver: '3.0.0' } };
  return zipSync({ 'project.json': strToU8(JSON.stringify(project)), [`${assetId}.svg`]: strToU8(COSTUME) });
}
