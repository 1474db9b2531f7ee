import { startEmulator } from '../../scripts/emulator/emulator.ts';
import { oncePerProcess } from '../../scripts/emulator/once-per-process.ts';
import { isUnavailable } from './unless-unavailable.ts';

const start = (kind) => oncePerProcess(kind, () => startEmulator(kind, { enforceIam: true }));

/** The emulator that the user names, by `AWS_ENDPOINT_URL` or `SITECENSUS_EMULATOR`, or else the one preferred. */
export function emulatorFor(preferred) {
  const named = process.env.SITECENSUS_EMULATOR;
  if (named && !['localstack', 'ministack', 'moto'].includes(named))
    throw new Error('SITECENSUS_EMULATOR must be localstack, ministack or moto.');
  if (named || process.env.AWS_ENDPOINT_URL) return start(named || 'localstack');
  if (preferred === 'ministack') return start(preferred);
  return oncePerProcess('main', () =>
    start(preferred).catch((error) => {
      if (!isUnavailable(error)) throw error;
      console.warn(`\nMiniStack stands in for LocalStack. ${error.message}\n`);
      return start('ministack');
    }),
  );
}
