import { strFromU8, unzipSync } from 'fflate';

type Source = string | Uint8Array;

/** The blocks of each project that has been loaded, by sprite. Running them does not change them. */
const loaded = new Map<Source, { tables: object[]; withoutBlocks?: string }>();

function withoutBlocks(source: Source): string {
  const saved = JSON.parse(
    typeof source === 'string' ? source : strFromU8(unzipSync(source)['project.json']),
  );
  for (const target of saved.targets) Object.assign(target, { blocks: {}, comments: {} });
  return JSON.stringify(saved);
}

/** The VM searches all of a sprite's blocks at the first call of each custom block, which would be most of a short test. */
function indexCustomBlocks(blocks) {
  const [procedureDefinitions, procedureParamNames] = [{}, {}];
  for (const { opcode, parent, mutation } of Object.values(blocks)) {
    if (opcode !== 'procedures_prototype') continue;
    const { proccode, argumentnames, argumentids, argumentdefaults } = mutation;
    procedureDefinitions[proccode] = parent;
    procedureParamNames[proccode] = [argumentnames, argumentids, argumentdefaults].map((text) =>
      JSON.parse(text),
    );
  }
  return { procedureDefinitions, procedureParamNames };
}

/** The VM reads a project's blocks only the first time. Later copies get what it made of them. */
export async function loadProject(vm, source: Source): Promise<void> {
  let known = loaded.get(source);
  if (known) {
    known.withoutBlocks ??= withoutBlocks(source);
    // It would drop every broadcast, since no block uses one yet.
    vm.emitWorkspaceUpdate = () => {};
    await vm.loadProject(known.withoutBlocks);
  } else {
    await vm.loadProject(source);
    const tables = vm.runtime.targets.map(({ blocks: { _blocks, _scripts } }) => ({
      blocks: _blocks,
      scripts: _scripts,
      index: indexCustomBlocks(_blocks),
    }));
    known = { tables };
    loaded.set(source, known);
  }
  for (const [at, { blocks, scripts, index }] of known.tables.entries()) {
    const container = vm.runtime.targets[at].blocks;
    // What a test adds stays with its own copy.
    Object.assign(container, { _blocks: { ...blocks }, _scripts: [...scripts] });
    container.resetCache();
    Object.assign(container._cache, structuredClone(index));
  }
}
