import { ScriptTarget } from 'typescript/ast';
import { API, type Checker, ModuleKind, SymbolFlags, type Symbol as TsSymbol, type Type } from 'typescript/sync';

export interface Declarations {
  checker: Checker;
  /** The type of each value and each type that a module exports, by `value NAME` and `type NAME`. */
  exportsOf(path: string): Map<string, Type>;
  errorsIn(path: string): string[];
}

/** Runs `use` with the type checker over these modules. */
export function withChecker<T>(paths: string[], use: (declarations: Declarations) => T): T {
  const api = new API();
  try {
    const program = api.createProgram(paths, {
      strict: true,
      module: ModuleKind.NodeNext,
      target: ScriptTarget.ES2023,
      types: ['node'],
    });
    const { checker } = program.getProject();
    const typesOf = (exported: TsSymbol): [string, Type][] => {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const found: [string, Type][] = [];
      if (symbol.flags & SymbolFlags.Value) found.push([`value ${exported.name}`, checker.getTypeOfSymbol(symbol)]);
      if (symbol.flags & SymbolFlags.Type)
        found.push([`type ${exported.name}`, checker.getDeclaredTypeOfSymbol(symbol)]);
      return found;
    };
    return use({
      checker,
      exportsOf(path) {
        const file = program.getSourceFile(path);
        const module = file && checker.getSymbolAtLocation(file);
        return new Map(module ? checker.getExportsOfModule(module).flatMap(typesOf) : []);
      },
      errorsIn: (path) => program.getSemanticDiagnostics(path).map(({ text }) => text),
    });
  } finally {
    api.close();
  }
}
