import { FingerprintSet } from './fingerprint-set.ts';

const MOST_TEXTS = 300_000;

/** A set that stays under 8 MB by starting afresh, for uses where it does no harm to take an old text for a new one. */
export class RecentSet {
  private texts = new FingerprintSet();

  has(text: string, salt = 0): boolean {
    return this.texts.find(text, salt) >= 0;
  }

  /** Adds a text, and says whether it was missing. */
  isNew(text: string, salt = 0): boolean {
    if (this.texts.size >= MOST_TEXTS) this.texts = new FingerprintSet();
    return !this.texts.repeats(text, salt);
  }
}
