import { App } from 'aws-cdk-lib';
import { createStack } from './census-stack.ts';

createStack(new App());
