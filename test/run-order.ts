import { BaseSequencer } from 'vitest/node';

/** The adapters' emulator is still starting when the first tests run. */
const PROJECTS = ['local', 'mocking', 'adapters', 'enforced', 'e2e'];

/** These take long, so they start first. Those on a stack wait for a timer of a minute, or take many steps in a row. */
const LONG = new RegExp(
  String.raw`test/(simulation/\w+|cli/(guides|command|console/runs)|console/screens.browser|plan/(traps|stand-ins)|fetch/(names|http2)|local/long-crawl|` +
    String.raw`e2e/(containers|faults|crashes/\w+|broken-crawl|chain|schedules|census|rendering|console))\.test\.ts$`,
);

const rankOf = ({ project, moduleId }) => 2 * PROJECTS.indexOf(project.name) - Number(LONG.test(moduleId));

/** Within each group of projects, no processor should idle at the start or at the end. */
export class RunOrder extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
