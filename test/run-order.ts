import { BaseSequencer } from 'vitest/node';

/** The adapters' emulator is still starting when the first tests run. */
const PROJECTS = ['local', 'mocking', 'adapters', 'enforced', 'e2e'];

/** They only compute, so it does them no harm that the stacks are being deployed beside them. */
const LONG_HERE = /test\/(simulation\/\w+|plan\/(traps|stand-ins)|local\/long-crawl)\.test\.ts$/;
/** These wait for a timer of a minute, or take many steps in a row. */
const LONG_ON_A_STACK =
  /test\/e2e\/(containers|faults|crashes\/\w+|broken-crawl|chain|schedules|census|rendering|console)\.test\.ts$/;

const isLong = (file) => LONG_HERE.test(file) || LONG_ON_A_STACK.test(file);
const rankOf = ({ project, moduleId }) => 2 * PROJECTS.indexOf(project.name) - Number(isLong(moduleId));

/** Within each group of projects, no processor should idle at the start or at the end. */
export class RunOrder extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
