const MAX_MESSAGES = 1000;
const MAX_CHARS = 16 * 2 ** 20;

/** The latest messages for an app that has no stream open to take them. */
export class HeldMessages {
  private readonly texts: string[] = [];
  private chars = 0;

  add(text: string): void {
    this.texts.push(text);
    this.chars += text.length;
    while (this.texts.length > MAX_MESSAGES || this.chars > MAX_CHARS) this.chars -= this.texts.shift()?.length ?? 0;
  }

  takeAll(): string[] {
    this.chars = 0;
    return this.texts.splice(0);
  }
}
