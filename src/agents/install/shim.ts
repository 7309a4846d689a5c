import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findOnPath } from '../sandbox/process.js';

export function isNodeScript(path: string): boolean {
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(100)];
  readSync(file, start);
  closeSync(file);
  return /^#!.*\bnode\b/.test(start.toString('latin1'));
}

/** The command behind one of npm's `.cmd` shims. A prompt with a line break cannot pass through cmd.exe. */
export function withoutShim(program: string): string[] {
  if (!/\.cmd$/i.test(program)) return [program];
  const [, way] = /"%(?:~dp0|dp0%)\\([^"]+)"\s+%\*/.exec(readFileSync(program, 'utf8')) ?? [];
  const target = way && join(dirname(program), ...way.split('\\'));
  if (!target || !existsSync(target)) return [program];
  if (isNodeScript(target)) return [findOnPath('node')[0] ?? process.execPath, target];
  return [/\.exe$/i.test(target) ? target : program];
}
