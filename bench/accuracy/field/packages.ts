import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exec } from './processes.js';
import type { Package } from './types.js';

/** Takes `name@version`, and any flags of npm's. Each call gets its own folder, so no server changes another's tree. */
export function npm(...specs: string[]): Package {
  return {
    id: `npm+${specs.join('+')}`,
    needs: ['npm'],
    bin: 'node_modules/.bin',
    async install(folder) {
      mkdirSync(folder);
      const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--save-exact', '--loglevel=error'];
      await exec('npm', ['install', '--prefix', folder, ...flags, ...specs]);
    },
  };
}

/** Takes `name==version`, and makes a venv of the Python on PATH. */
export function pypi(...specs: string[]): Package {
  return {
    id: `pypi+${specs.join('+')}`,
    needs: ['python3'],
    bin: 'bin',
    async install(folder) {
      await exec('python3', ['-m', 'venv', folder]);
      await exec(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', ...specs]);
    },
  };
}

/** Takes `path/of/the/command@version`. */
export function go(spec: string): Package {
  return {
    id: `go+${spec}`,
    needs: ['go'],
    bin: 'bin',
    async install(folder) {
      await exec('go', ['install', spec], { env: { GOBIN: join(folder, 'bin') } });
    },
  };
}

/** Takes `crate@version`, and any flags of `cargo install`. */
export function cargo(spec: string, ...flags: string[]): Package {
  return {
    id: ['cargo', spec, ...flags].join('+'),
    needs: ['cargo'],
    bin: 'bin',
    async install(folder) {
      await exec('cargo', ['install', '--quiet', '--locked', '--root', folder, ...flags, spec]);
    },
  };
}

/** Takes `group:artifact:version[:classifier]`. The jars and their dependencies are put in `binFolder`. */
export function maven(...specs: string[]): Package {
  const dependency = (spec: string): string => {
    const tags = ['groupId', 'artifactId', 'version', 'classifier'];
    const fields = spec.split(':').map((value, index) => `<${tags[index]}>${value}</${tags[index]}>`);
    return `<dependency>${fields.join('')}</dependency>`;
  };
  return {
    id: `maven+${specs.join('+')}`,
    needs: ['mvn', 'java'],
    bin: 'lib',
    async install(folder) {
      mkdirSync(folder);
      writeFileSync(
        join(folder, 'pom.xml'),
        `<project><modelVersion>4.0.0</modelVersion><groupId>field</groupId><artifactId>server</artifactId>
        <version>1</version><dependencies>${specs.map(dependency).join('')}</dependencies></project>`,
      );
      const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
      await exec('mvn', ['--batch-mode', '--quiet', goal, '-DoutputDirectory=lib'], { cwd: folder });
    },
  };
}

/** Takes `name=version`, from conda-forge. */
export function conda(...specs: string[]): Package {
  return {
    id: `conda+${specs.join('+')}`,
    needs: ['micromamba'],
    bin: 'bin',
    async install(folder) {
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      await exec('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...channel, ...specs]);
    },
  };
}

/** List it among a server's packages, and the server's scripts run on it. */
export const NODE_22: Package = conda('nodejs=22.22.3');
