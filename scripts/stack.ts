// Deploys the stack on an emulator (`localstack`, or by default `ministack`), prints its API's address, and runs until it is stopped.
import { bootstrap, deploy, TEST_RANGES } from './emulator/deploy.ts';
import { type Emulator, startEmulator } from './emulator/emulator.ts';

let emulator: Emulator | undefined;

async function exit(code: number): Promise<never> {
  await emulator?.stop();
  process.exit(code);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => exit(0));

try {
  emulator = await startEmulator(process.argv[2] === 'localstack' ? 'localstack' : 'ministack');
  console.error(`Deploying to the emulator on port ${new URL(emulator.endpoint).port}. The API's address follows.`);
  await bootstrap(emulator.endpoint);
  const { apiUrl } = await deploy(emulator.endpoint, 'SiteCensus', { allowedRanges: TEST_RANGES });
  console.log(`API: ${apiUrl}`);
  // A given emulator is no child of this process, so nothing else would keep it alive.
  setInterval(() => {}, 2 ** 30);
} catch (error) {
  console.error((error as Error).message);
  await exit(1);
}
