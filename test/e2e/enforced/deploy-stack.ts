import { provideStacks } from '../deploy-stacks.ts';

export default (project) => provideStacks(project, 'ministack', ['open']);
