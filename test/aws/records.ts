export const recordOf = (id, more = {}) => ({
  id,
  state: 'running',
  url: 'https://a.example/',
  hosts: ['a.example'],
  startedAt: '2027-01-01T00:00:00.000Z',
  updatedAt: '2027-01-01T00:00:00.000Z',
  progress: { done: 0, queued: 1, dead: 0 },
  requestHash: 'hash',
  ...more,
});
