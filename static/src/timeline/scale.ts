import { countUntil, type Run } from "./run";

interface Knot {
  time: number;
  place: number;
}

/**
 * Lays a run's time along the filmstrip, from 0 to 1. A step's room grows with the root of its time:
 * on an even scale, one wait of 30 s would leave no pixel to all the steps that led to it.
 */
export class Scale {
  readonly start: number;
  readonly end: number;
  private readonly knots: Knot[] = [];

  constructor({ steps, pictures, started }: Run) {
    const last = steps.at(-1);
    this.start = steps[0]?.time ?? started;
    this.end = Math.max(this.start + 1, last ? last.time + last.ms + 1 : 0, pictures.at(-1)?.time ?? 0);
    // Until the first picture the browser is starting, and there is nothing to look at.
    const pictured = Math.max(this.start, pictures[0]?.time ?? 0);
    for (const time of [this.start, pictured, ...steps.map((step) => step.time), this.end].sort((a, b) => a - b)) {
      const before = this.knots.at(-1);
      const room = Math.sqrt(time - (before?.time ?? time)) / (time <= pictured ? 8 : 1);
      if (!before || room) this.knots.push({ time, place: (before?.place ?? 0) + room });
    }
    const length = this.knots.at(-1)?.place ?? 1;
    for (const knot of this.knots) knot.place /= length;
  }

  placeOf = (time: number) => this.convert(time, "time", "place");
  timeAt = (place: number) => this.convert(place, "place", "time");

  private convert(value: number, from: keyof Knot, to: keyof Knot): number {
    const count = countUntil(this.knots, value, (knot) => knot[from]);
    const [left, right] = [this.knots[count - 1], this.knots[count]];
    if (!left || !right) return (left ?? right)?.[to] ?? 0;
    return left[to] + ((value - left[from]) / (right[from] - left[from])) * (right[to] - left[to]);
  }
}
