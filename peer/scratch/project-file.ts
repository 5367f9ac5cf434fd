import { existsSync, readFileSync, statSync } from 'node:fs';
import { constants, crc32, inflateRawSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import * as v from 'valibot';
import { fileError } from '../../common/files.ts';
import type { SavedProject } from './kit/language/sb3.ts';

const MB = 1_000_000;
/** A zip's method for a file that is not compressed. */
const STORED = 0;
const PROJECT_LIMITS = { fileMb: 200, unpackedMb: 500, jsonMb: 50, files: 20_000 };

export interface SkimmedProject {
  bytes: Buffer;
  zip: AdmZip;
  /** The zip's project.json. Scratch also finds it in a folder, where zipping a folder puts it. */
  json: AdmZip.IZipEntry;
  jsonText: string;
}

export interface ProjectFile extends SkimmedProject {
  project: SavedProject;
}

const table = <Item extends v.GenericSchema>(item: Item) => v.optional(v.record(v.string(), item));
const named = v.looseTuple([v.union([v.string(), v.number()])]);
const block = v.object({
  opcode: v.string(),
  inputs: table(v.array(v.any())),
  fields: table(v.array(v.any())),
});
/** Only what we rely on, since other editors add much of their own. */
const Project = v.object({
  targets: v.pipe(
    v.array(
      v.object({
        isStage: v.boolean(),
        name: v.string(),
        variables: table(named),
        lists: table(named),
        broadcasts: table(v.any()),
        blocks: v.record(v.string(), v.union([v.array(v.any()), block])),
        comments: table(v.object({})),
        costumes: v.array(v.object({})),
      }),
    ),
    v.check((targets) => targets[0]?.isStage === true),
  ),
  monitors: v.optional(v.array(v.object({}))),
});

class Refusal extends Error {}

const SAVE_AGAIN = 'Open it in Scratch, and choose File, Save to your computer.';
const DAMAGED = 'is damaged, or was cut short. Save or download it again.';

/** Reads an .sb3 file. What it throws is one line that says what is wrong with the file. */
export function readProject(path: string): ProjectFile {
  return readWith(path, (bytes) => {
    const file = skim(bytes);
    for (const entry of file.zip.getEntries())
      if (entry !== file.json && !entry.isDirectory) contentsOf(entry);
    return { ...file, project: parse(file.jsonText) };
  });
}

/** The same in a fraction of the time, without checking the blocks, costumes and sounds. */
export function skimProject(path: string): SkimmedProject {
  return readWith(path, skim);
}

function readWith<Result>(path: string, unpack: (bytes: Buffer) => Result): Result {
  try {
    const bytes = readBytes(path);
    try {
      return unpack(bytes);
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal(DAMAGED);
    }
  } catch (error) {
    throw error instanceof Refusal
      ? new Error(`"${path}" ${error.message}`)
      : fileError('read', `"${path}"`, error);
  }
}

function readBytes(path: string): Buffer {
  // Windows and macOS often hide the end of a file's name.
  if (!existsSync(path) && existsSync(`${path}.sb3`))
    throw new Refusal(`is not there. Did you mean "${path}.sb3"?`);
  const stats = statSync(path);
  if (!stats.isFile()) throw new Refusal('is not a file. Name an .sb3 file.');
  if (stats.size > PROJECT_LIMITS.fileMb * MB)
    throw new Refusal(`is over the limit of ${PROJECT_LIMITS.fileMb} MB.`);
  return readFileSync(path);
}

function skim(bytes: Buffer): SkimmedProject {
  const start = bytes.toString('latin1', 0, 8);
  if (start === 'ScratchV') throw new Refusal(`is a Scratch 1 project. ${SAVE_AGAIN}`);
  if (!start.startsWith('PK')) throw new Refusal('is not a Scratch project. Name an .sb3 file.');
  const zip = new AdmZip(bytes, { noSort: true });
  const json = findJson(zip);
  const jsonText = new TextDecoder().decode(contentsOf(json));
  // Scratch 2 did not always write valid JSON.
  if (!jsonText.includes('"targets":') && jsonText.includes('"objName":'))
    throw new Refusal(`is a Scratch 2 project. ${SAVE_AGAIN}`);
  return { bytes, zip, json, jsonText };
}

/** Stops at the size that the zip gave, which may be a lie. The library's own `getData` takes twice as long. */
function contentsOf(entry: AdmZip.IZipEntry): Buffer {
  const { method, size, crc } = entry.header;
  const packed = entry.getCompressedData();
  const limits = { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) };
  const contents = method === STORED || packed.length === 0 ? packed : inflateRawSync(packed, limits);
  if (crc32(contents) !== crc) throw new Refusal(DAMAGED);
  return contents;
}

function findJson(zip: AdmZip): AdmZip.IZipEntry {
  const { files, unpackedMb, jsonMb } = PROJECT_LIMITS;
  if (zip.getEntryCount() > files) throw new Refusal(`holds more than the limit of ${files} files.`);
  const entries = zip.getEntries();
  if (entries.reduce((sum, { header }) => sum + header.size, 0) > unpackedMb * MB) {
    throw new Refusal(`unpacks to more than the limit of ${unpackedMb} MB.`);
  }
  const find = (name: string) => entries.find(({ entryName }) => entryName.replace(/^[^/]*\//, '') === name);
  const json = find('project.json');
  if (!json && find('sprite.json')) throw new Refusal('is one sprite, not a project. Name an .sb3 file.');
  if (!json) throw new Refusal('is a zip, but not a Scratch project. Name an .sb3 file.');
  if (json.header.size > jsonMb * MB)
    throw new Refusal(`has more than the limit of ${jsonMb} MB of blocks and lists.`);
  return json;
}

function parse(text: string): SavedProject {
  const project = JSON.parse(text);
  if (!v.is(Project, project)) throw new Refusal('is not a Scratch 3 project, though it has a project.json.');
  return project as SavedProject;
}
