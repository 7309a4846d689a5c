/** A kind of fix that several rules may call for. */
export type Topic =
  'description' | 'read-only' | 'destructive' | 'input' | 'error' | 'log' | 'page' | 'dialect' | 'empty-list';

export interface Recipe {
  /** How the framework brings the fault about, where it does. */
  cause?: string;
  code: string;
}

/** Fixes as one framework writes them. The examples are of a shop, and a test runs each in the real framework. */
export interface Cookbook {
  title: string;
  recipes: Partial<Record<Topic, Recipe>>;
}
