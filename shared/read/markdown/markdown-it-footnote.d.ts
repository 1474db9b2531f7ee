// The published types are written for an older markdown-it, which had none of its own.
declare module 'markdown-it-footnote' {
  export default function footnotes(markdown: unknown): void;
}
