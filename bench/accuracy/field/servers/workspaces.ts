// What each local server finds in the project, besides the files that all of them get.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SITE_URL } from '../backends/site.js';
import { writeFiles } from '../files.js';
import { folderOf } from '../install.js';
import { HOME, PROJECT } from '../paths.js';
import { shop } from '../shop.js';
import type { Package } from '../types.js';
import { writeWorkbook } from './workbook.js';

/** Gives the project the packages that were installed with the server. */
export function linkModules(installed: Package): void {
  symlinkSync(join(folderOf(installed), 'node_modules'), join(PROJECT, 'node_modules'));
}

export function desktopCommander(): void {
  writeFiles(HOME, {
    '.claude-server-commander/config.json': { allowedDirectories: [PROJECT], telemetryEnabled: false },
  });
}

export function angular(): void {
  const build = { builder: '@angular/build:application', options: { browser: 'src/main.ts' } };
  const app = { projectType: 'application', root: '', sourceRoot: 'src', prefix: 'app', architect: { build } };
  writeFiles(PROJECT, {
    'angular.json': { version: 1, cli: { analytics: false }, projects: { shop: app } },
    'src/main.ts': `import { Component } from '@angular/core';

@Component({ selector: 'app-root', template: '<h1>Shop</h1>' })
export class App {}
`,
  });
}

export function shadcn(): void {
  writeFiles(PROJECT, {
    'components.json': {
      style: 'new-york',
      rsc: false,
      tsx: true,
      tailwind: { config: '', css: 'src/app.css', baseColor: 'neutral', cssVariables: true },
      aliases: { components: '@/components', utils: '@/lib/utils' },
      registries: { '@shop': `${SITE_URL}/r/{name}.json` },
    },
    'tsconfig.json': { compilerOptions: { baseUrl: '.', paths: { '@/*': ['./src/*'] } } },
    'src/app.css': '@import "tailwindcss";\n',
  });
}

export function panda(installed: Package): void {
  linkModules(installed);
  const extend = {
    tokens: { colors: { brand: { value: '#0f766e' } } },
    semanticTokens: { colors: { accent: { value: { base: '{colors.brand}', _dark: '#5eead4' } } } },
    recipes: { button: { className: 'button', variants: { size: { sm: { padding: '2' }, lg: { padding: '4' } } } } },
    layerStyles: { card: { value: { background: 'white' } } },
    animationStyles: { fade: { value: { animationDuration: 'fast' } } },
  };
  const config = { include: ['./src/**/*.js'], outdir: 'styled-system', theme: { extend } };
  writeFiles(PROJECT, {
    'panda.config.mjs': `export default ${JSON.stringify(config, null, 2)};\n`,
    'src/title.js': "import { css } from '../styled-system/css';\n\nexport const title = css({ color: 'brand' });\n",
  });
}

export function nx(installed: Package): void {
  linkModules(installed);
  const project = (name: string, projectType: string, implicitDependencies: string[]): object => ({
    name,
    projectType,
    implicitDependencies,
    tags: [`scope:${name}`],
    targets: { build: { command: `echo ${name}` } },
  });
  writeFiles(PROJECT, {
    'nx.json': { defaultBase: 'main', analytics: false, targetDefaults: { build: { cache: true } } },
    'apps/web/project.json': project('web', 'application', ['pricing']),
    'apps/api/project.json': project('api', 'application', ['pricing']),
    'libs/pricing/project.json': project('pricing', 'library', []),
  });
}

export function next(): void {
  writeFiles(PROJECT, { 'app/page.jsx': 'export default function Page() {\n  return <h1>Shop</h1>;\n}\n' });
}

export function eslint(installed: Package): void {
  linkModules(installed);
  writeFiles(PROJECT, {
    'eslint.config.js': "import js from '@eslint/js';\n\nexport default [js.configs.recommended];\n",
  });
}

export function excel(): Promise<void> {
  return writeWorkbook(join(PROJECT, 'orders.xlsx'), 'Orders', shop().orders.slice(0, 900));
}

export function backlog(): void {
  const tasks = [
    ['Add discount codes', 'To Do', 'high'],
    ['Show tax in the cart', 'In Progress', 'medium'],
    ['Export orders', 'To Do', 'low'],
    ['Translate the help page', 'Done', 'low'],
    ['Speed up search', 'In Progress', 'high'],
  ];
  const files = tasks.map(([title = '', status, priority], index) => [
    `backlog/tasks/task-${index + 1} - ${title.replaceAll(' ', '-')}.md`,
    `---
id: TASK-${index + 1}
title: ${title}
status: ${status}
assignee: []
created_date: '2025-03-01 10:00'
labels: [shop]
dependencies: []
priority: ${priority}
ordinal: ${(index + 1) * 1000}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${title}, as customers have asked.
<!-- SECTION:DESCRIPTION:END -->
`,
  ]);
  writeFiles(PROJECT, {
    ...Object.fromEntries(files),
    // With any of these keys missing, the server rewrites the file as it starts.
    'backlog/config.yml': `project_name: "Shop"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
labels: []
date_format: yyyy-mm-dd
max_column_width: 80
auto_open_browser: true
default_port: 6420
remote_operations: false
auto_commit: false
bypass_git_hooks: false
check_active_branches: true
active_branch_days: 30
task_prefix: "task"
`,
  });
}
