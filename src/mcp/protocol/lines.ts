import { isUtf8 } from 'node:buffer';

/** Splits a byte stream into lines, in time linear in its length. */
export class LineReader {
  private parts: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string, isGarbled: boolean) => void,
    private readonly onOverflow: () => void,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      if (end > start) this.add(chunk.subarray(start, end));
      if (this.size > 0) this.flush();
      start = end + 1;
    }
    this.add(chunk.subarray(start));
  }

  /** Hands over what is left when the stream ends without a newline. */
  flush(): void {
    const bytes = Buffer.concat(this.parts);
    const line = bytes.toString('utf8').replace(/\r$/, '');
    this.parts = [];
    this.size = 0;
    if (line.trim() !== '') this.onLine(line, !isUtf8(bytes));
  }

  private add(part: Buffer): void {
    const overflowed = this.size > this.maxBytes;
    this.size += part.length;
    if (this.size <= this.maxBytes) {
      this.parts.push(part);
    } else if (!overflowed) {
      this.parts = [];
      this.onOverflow();
    }
  }
}
