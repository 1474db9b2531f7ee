import { BaseSequencer } from 'vitest/node';

/** These wait for a timer of a minute, or take many steps in a row. */
const WAITING = /test\/e2e\/(enforced\/firing|containers|faults|crashes|broken-crawl|chain|next-crawl)\.test\.ts$/;

/** The adapters' emulator is still starting when the first tests run. */
const rankOf = ({ project, moduleId }) => (WAITING.test(moduleId) ? -1 : Number(project.name === 'adapters'));

/** Within each group of projects, no processor should idle at the start or at the end. */
export class RunOrder extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
