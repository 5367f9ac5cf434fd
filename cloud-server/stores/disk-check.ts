// Run as a process of its own, because LMDB may crash outright on a damaged file.
import { DiskRecords } from './disk-records.ts';

try {
  const records = new DiskRecords(process.argv[2] as string);
  process.stdout.write(`${records.verify()}`);
  await records.close();
} catch (error) {
  process.stdout.write((error as Error).message);
  process.exitCode = 1;
}
