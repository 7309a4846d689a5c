import * as z from 'zod';

export const FRAMEWORKS = ['typescript-sdk', 'python-sdk', 'fastmcp', 'go-sdk'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

/** `file` is relative to the folder that the run was in. */
export const locationSchema = z.object({ file: z.string(), line: z.int() });
export type SourceLocation = z.infer<typeof locationSchema>;

export const codeSchema = z.object({
  /** `null` for another, and for a server that uses the low-level API of one of these. */
  framework: z.enum(FRAMEWORKS).nullable(),
  /** The file that has most of the tools. */
  main: z.string(),
  tools: z.array(locationSchema.extend({ name: z.string() })),
});
/** Where the tools are defined in the server's source. */
export type Code = z.infer<typeof codeSchema>;
