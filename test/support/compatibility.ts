import { SymbolFlags, TypeFlags } from 'typescript/sync';

const EMPTY = TypeFlags.Null | TypeFlags.Undefined;
const membersOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);
const hasShape = (type) => type.isObjectType() || type.isIntersectionType();
const isOptional = (symbol) => Boolean(symbol.flags & SymbolFlags.Optional);

/**
 * Gives a function that lists how a type breaks a program written against its released form. A type may gain optional
 * members, choices other than null, and optional parameters.
 */
export function compatibility(checker) {
  const known = new Map();
  const under = (step, breaks) => breaks.map((text) => `${step}${text}`);

  function compare(before, now) {
    const key = `${before.id} ${now.id}`;
    if (before.id === now.id || before.isTypeParameter()) return [];
    // A type that holds itself is taken to fit while it is being compared.
    if (!known.has(key)) known.set(key, []).set(key, compareChoices(before, now));
    return known.get(key);
  }

  function compareChoices(before, now) {
    const [old, current] = [membersOf(before), membersOf(now)];
    const gainedEmpty = current.filter((one) => one.flags & EMPTY && !old.some(({ flags }) => flags === one.flags));
    const lost = old.flatMap((one) => {
      const tries = current.map((other) => compareOne(one, other)).filter(Boolean);
      return tries.sort((a, b) => a.length - b.length)[0] ?? [` is no longer ${checker.typeToString(one)}`];
    });
    return [...lost, ...gainedEmpty.map((one) => ` may now be ${checker.typeToString(one)}`)];
  }

  /** `null` when the two are not of one kind. */
  function compareOne(before, now) {
    if (before.id === now.id) return [];
    if (!hasShape(before) || !hasShape(now)) return checker.isTypeAssignableTo(before, now) ? [] : null;
    const [isList, isListNow] = [before, now].map((type) => checker.isArrayLikeType(type));
    if (isList !== isListNow) return null;
    if (isList) return under('[]', compare(before.getNumberIndexType(), now.getNumberIndexType()));
    if (before.isTypeReference() && now.isTypeReference() && before.getTarget().id === now.getTarget().id) {
      const args = checker.getTypeArguments(now);
      return checker.getTypeArguments(before).flatMap((one, at) => under('[]', compare(one, args[at])));
    }
    const [index, indexNow] = [before.getStringIndexType(), now.getStringIndexType()];
    return [
      ...compareProperties(before, now),
      ...(index ? (indexNow ? under('.*', compare(index, indexNow)) : [' takes no keys of its own']) : []),
      ...compareSignatures(before.getCallSignatures(), now.getCallSignatures()),
      ...compareSignatures(before.getConstructSignatures(), now.getConstructSignatures()),
    ];
  }

  function compareProperties(before, now) {
    const isPrivate = ({ valueDeclaration }) => valueDeclaration && !valueDeclaration.resolve().type;
    const gained = now
      .getProperties()
      .filter((one) => !isOptional(one) && !before.getProperty(one.name) && !isPrivate(one));
    return [
      ...before.getProperties().flatMap((old) => {
        const current = now.getProperty(old.name);
        if (!current) return [`.${old.name} is gone`];
        if (isOptional(old) && !isOptional(current)) return [`.${old.name} is now required`];
        return under(`.${old.name}`, compare(checker.getTypeOfSymbol(old), checker.getTypeOfSymbol(current)));
      }),
      ...gained.map(({ name }) => `.${name} is new and required. If it is only ever returned, add it to types.txt`),
    ];
  }

  function compareSignatures(before, now) {
    return before.flatMap((old) => {
      const tries = now.map((current) => [
        ...old
          .getParameters()
          .flatMap((_, at) =>
            at < current.getParameters().length
              ? under(`(${at})`, compare(checker.getParameterType(old, at), checker.getParameterType(current, at)))
              : [`(${at}) is gone`],
          ),
        ...current
          .getParameters()
          .slice(old.getParameters().length)
          .flatMap((one) =>
            checker.isOptionalParameter(one.valueDeclaration.resolve()) ? [] : ` now needs ${one.name}`,
          ),
        ...under('()', compare(old.getReturnType(), current.getReturnType())),
      ]);
      return tries.sort((a, b) => a.length - b.length)[0] ?? [' can no longer be called'];
    });
  }

  return compare;
}

/** Declarations with no `export` or `declare` before them, as a module. */
export const asModule = (declarations) =>
  declarations.replace(/^(?=(class|const|function|interface|namespace|type) )/gm, 'export ');
