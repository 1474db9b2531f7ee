/** A fault that the user can fix. Its message is shown as it is, without a stack trace. */
export class CensusError extends Error {
  override readonly name = 'CensusError';
}
