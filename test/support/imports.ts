import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const SPECIFIER = /\b(?:from |import\(?\s*)'(\.\.?\/[^']+)'/g;

/** Each source file under `root`, with the files that it imports: for values or types, at once or late, or to export again. */
export function importGraph(root) {
  const files = readdirSync(root, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.tsx?$/.test(path));
  const importsOf = (path) =>
    [...readFileSync(`${root}/${path}`, 'utf8').matchAll(SPECIFIER)].flatMap(([, specifier]) => {
      const stem = posix.join(posix.dirname(path), specifier).replace(/\.js$/, '');
      return files.filter((file) => file === `${stem}.ts` || file === `${stem}.tsx`);
    });
  return files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
}

/** The two ends of an import, as entries of the innermost folder that holds both. */
export function asSiblings({ from, to }) {
  const [a, b] = [from.split('/'), to.split('/')];
  const depth = a.findIndex((part, at) => part !== b[at]) + 1 || a.length;
  return [a, b].map((parts) => parts.slice(0, depth).join('/'));
}

/** The folders of its two ends, if they differ. This also sees a folder and its own subfolder import each other. */
export function asFolders({ from, to }) {
  const folders = [from, to].map(posix.dirname);
  return folders[0] === folders[1] ? null : folders;
}

/** The cycles among the nodes that `ends` gives, each as the imports that close it. */
export function cyclesIn(imports, ends) {
  const edges = new Map();
  for (const one of imports) {
    const [from, to] = ends(one) ?? [];
    if (from) edges.set(from, (edges.get(from) ?? new Map()).set(to, `${one.from} imports ${one.to}`));
  }
  const [cycles, done] = [[], new Set()];
  const visit = (node, path, reasons) => {
    if (path.includes(node)) return cycles.push(reasons.slice(path.indexOf(node)));
    if (done.has(node)) return;
    for (const [next, reason] of edges.get(node) ?? []) visit(next, [...path, node], [...reasons, reason]);
    done.add(node);
  };
  for (const node of edges.keys()) visit(node, [], []);
  return cycles;
}
