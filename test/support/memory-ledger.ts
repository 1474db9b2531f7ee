import { systemClock } from '../../shared/model/clock.ts';
import type { Ledger, VisitStatus } from '../../shared/model/ports.ts';
import type { Outcome } from '../../shared/model/verdict.ts';
import { Column } from '../../shared/tables/column.ts';
import { FingerprintSet } from '../../shared/tables/fingerprint-set.ts';
import { NameColumn } from '../../shared/tables/name-column.ts';

export class MemoryLedger implements Ledger {
  private readonly visited = new FingerprintSet();
  private readonly numbers = new Column(Int32Array);
  private readonly outcomes = new NameColumn<Outcome>();
  private readonly statuses = new Column(Int32Array);
  private readonly leases = new Map<string, { owner: string; until: number }>();
  private readonly counters = new Map<string, number>();
  private readonly notes = new Map<string, string>();

  constructor(private readonly clock = systemClock) {}

  async recordVisit({ url, number, outcome, status }: VisitStatus): Promise<boolean> {
    const index = this.visited.add(url);
    if (index < this.numbers.length && this.numbers.get(index) !== number) return false;
    this.numbers.set(index, number);
    this.outcomes.set(index, outcome);
    this.statuses.set(index, status ?? 0);
    return true;
  }

  async readVisit(url: string): Promise<VisitStatus | null> {
    const index = this.visited.find(url);
    const outcome = this.outcomes.get(index);
    if (index < 0 || !outcome) return null;
    return { url, number: this.numbers.get(index), outcome, status: this.statuses.get(index) || null };
  }

  async lease(name: string, owner: string, until: number): Promise<boolean> {
    const held = this.leases.get(name);
    if (held && held.owner !== owner && held.until > this.clock.now()) return false;
    this.leases.set(name, { owner, until });
    return true;
  }

  async release(name: string, owner: string): Promise<void> {
    if (this.leases.get(name)?.owner === owner) this.leases.delete(name);
  }

  async count(name: string, change: number): Promise<number> {
    const count = (this.counters.get(name) ?? 0) + change;
    this.counters.set(name, count);
    return count;
  }

  async writeNote(name: string, text: string): Promise<void> {
    this.notes.set(name, text);
  }

  async readNote(name: string): Promise<string | null> {
    return this.notes.get(name) ?? null;
  }
}
