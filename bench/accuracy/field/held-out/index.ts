import type { FieldServer } from '../types.js';

export const HELD_OUT: FieldServer[] = [];
