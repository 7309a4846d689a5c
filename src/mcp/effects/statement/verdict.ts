/** `reason` completes a sentence about the statement, such as "it calls nextval". */
export type Objection = { effect: 'writes' | 'unknown'; reason: string };

/** `reads` is proved, `writes` is seen, and all that lies between is `unknown`. */
export type StatementVerdict = { effect: 'reads' } | Objection;

export const READS: StatementVerdict = { effect: 'reads' };
export const writes = (reason: string): Objection => ({ effect: 'writes', reason });
export const unknown = (reason: string): Objection => ({ effect: 'unknown', reason });
