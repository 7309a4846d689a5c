import { findOnPath } from '../../src/agents/sandbox/process.js';

/** Whether to skip a test that needs this system program. CI skips none. */
export const lacks = (program) => !process.env.CI && findOnPath(program).length === 0;
