import { snapshotFiles, writeFiles } from '../files.js';
import { PROJECT } from '../paths.js';
import { exec } from '../processes.js';
import { shop } from '../shop.js';
import type { Backend } from '../types.js';

const git = (args: string[], env?: Record<string, string>): Promise<string> => exec('git', args, { cwd: PROJECT, env });

const CART = `export function total(items) {
  var unused = 0;
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}
`;

async function commit(day: number, message: string, files: Record<string, string | object>): Promise<void> {
  writeFiles(PROJECT, files);
  await git(['add', '.']);
  const date = `2025-03-0${day}T10:00:00Z`;
  await git(['commit', '--message', message], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
}

/** A small git project with four commits, two branches, and both staged and unstaged work. */
export const PROJECT_FILES: Backend = {
  name: 'project',
  packages: [],
  async seed() {
    await git(['init', '--initial-branch=main', '--template=']);
    await git(['config', 'user.name', 'Ada Berg']);
    await git(['config', 'user.email', 'ada@shop.example']);
    await commit(1, 'Start the shop', {
      'README.md': '# Shop\n\nA small web shop. Prices are explained in docs/pricing.md.\n',
      'package.json': { name: 'shop', version: '1.0.0', private: true, type: 'module' },
      '.gitignore': 'node_modules\n',
    });
    await commit(2, 'Add the cart', { 'src/cart.js': CART });
    await git(['branch', 'discounts']);
    await commit(3, 'Explain prices', { 'docs/pricing.md': '# Pricing\n\nPrices are in euros and include tax.\n' });
    const products = shop().products.map((row) => `${Object.values(row).join(',')}\n`);
    await commit(4, 'Add the catalogue', {
      'data/products.csv': `id,sku,name,category,price,stock\n${products.join('')}`,
    });
    writeFiles(PROJECT, { 'src/tax.js': 'export const tax = (amount) => amount * 0.19;\n' });
    await git(['add', '.']);
    writeFiles(PROJECT, { 'src/cart.js': `${CART}\nexport const isEmpty = (items) => items.length === 0;\n` });
  },
  async snapshot() {
    // Even `git status` rewrites the times in the index, so it is compared by what is staged.
    return { ...snapshotFiles(PROJECT), '.git/index': await git(['ls-files', '--stage']).catch(String) };
  },
};
