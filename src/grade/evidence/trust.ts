import type { Origin } from './types.js';

/** A `sure` value must be accepted. A `likely` one exists but may not suit, and with `none` it may name nothing at all. */
const TRUST: Record<Origin, 'sure' | 'likely' | 'none'> = {
  given: 'sure',
  own: 'sure',
  schema: 'sure',
  listed: 'sure',
  parent: 'sure',
  shared: 'likely',
  tested: 'likely',
  learned: 'likely',
  entered: 'likely',
  offered: 'likely',
  local: 'likely',
  written: 'likely',
  described: 'none',
  invented: 'none',
  empty: 'none',
};

export const isGuess = ({ origin }: { origin: Origin }): boolean => TRUST[origin] !== 'sure';
export const isMadeUp = ({ origin }: { origin: Origin }): boolean => TRUST[origin] === 'none';
