import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** The seed fixes which faults come, in what order and for how long. It cannot fix what each one interrupts. */
export function dice(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const between = (least, most) => uniformInt(generator, least, most);
  return { between, pick: (items) => items[between(0, items.length - 1)], oneIn: (count) => between(1, count) === 1 };
}
